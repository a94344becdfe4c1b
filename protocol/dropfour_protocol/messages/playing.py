"""Signing in, finding a game, and playing it."""

from typing import Annotated, Any

from msgspec import Meta

from dropfour_protocol.messages.base import (
    MAX_SLOTS,
    Cause,
    GameId,
    Kind,
    Milliseconds,
    SeatNumber,
    Text,
    ToPlayer,
    ToServer,
)
from dropfour_protocol.rules import MOST_CELLS, STANDARD, Rules


class Hello(ToServer, tag="hello"):
    protocol: int
    name: str | None = None
    token: Text | None = None
    kind: Kind | None = None
    version: Text | int | float | None = None
    slots: Annotated[int, Meta(ge=1, le=MAX_SLOTS)] = 1
    batch: bool = False
    learns: bool = False
    games: Annotated[tuple[GameId, ...], Meta(max_length=MAX_SLOTS)] = ()
    sends_ready: bool = False
    any_rules: bool = False
    shared: bool = False


class Seek(ToServer, tag="seek"):
    humans_only: bool = False


class Challenge(ToServer, tag="challenge"):
    opponent: Text
    seat: SeatNumber | None = None
    rated: bool | None = None
    move_ms: Milliseconds | None = None
    bank_ms: Milliseconds | None = None
    moves: Annotated[tuple[int, ...], Meta(max_length=MOST_CELLS)] = ()  # To play on from.


class Accept(ToServer, tag="accept"):
    challenger: Text


class Decline(ToServer, tag="decline"):
    challenger: Text


class Cancel(ToServer, tag="cancel"):
    keep_invitation: bool = False


class Ping(ToServer, tag="ping"):
    """For a web page, which cannot see the websocket's own pings."""


class Move(ToServer, tag="move"):
    game: GameId
    ply: int
    column: int
    used_ms: Milliseconds | None = None  # What a hosting worker measured. Ignored from others.
    thought: Any = None  # It is checked apart, so that a bad one does not spoil the move.


class Resign(ToServer, tag="resign"):
    game: GameId
    cause: Cause | None = None


class Ready(ToServer, tag="ready"):
    """Frees the slot of a finished game, for a client whose hello said `sends_ready`."""

    game: GameId


class Describe(ToServer, tag="describe"):
    """What a house bot's page says of it, until it says something else."""

    text: Annotated[str, Meta(max_length=1000)]


class Welcome(ToPlayer, tag="welcome"):
    protocol: int
    name: str | None = None
    operator: bool = False
    rules: Rules = STANDARD
    uploads: bool = False


class Pong(ToPlayer, tag="pong"):
    pass


class Offer(ToPlayer, tag="offer"):
    """A challenge to a human. The seat and the clock are the receiver's."""

    challenger: str
    seat: int
    rated: bool
    move_ms: int | None = None
    bank_ms: int | None = None
    moves: tuple[int, ...] = ()


class Withdrawn(ToPlayer, tag="withdrawn"):
    """An offer no longer stands."""

    challenger: str


class Start(ToPlayer, tag="start"):
    game: str
    seat: int
    opponent: str
    moves: tuple[int, ...]
    rated: bool
    opening: int
    event: int | None = None


class Turn(ToPlayer, tag="turn"):
    game: str
    moves: tuple[int, ...]
    move_ms: int | None = None
    bank_ms: int | None = None
    seed: int = 0


class End(ToPlayer, tag="end"):
    game: str
    moves: tuple[int, ...]
    reason: str
    winner: int | None = None


class Rating(ToPlayer, tag="rating"):
    """Follows the `end` of a human's rated game, with the standings' `shown` before and after.

    `before` is nil after a first game.
    """

    game: str
    after: int
    interval: int
    before: int | None = None
    at_least: int | None = None
    unchanged: str | None = None  # Why it has not moved: repeat, void or expected.
    provisional: bool = False


class Waiting(ToPlayer, tag="waiting"):
    """Why a seek or a challenge has brought no game yet."""

    code: str
    message: str


class Error(ToPlayer, tag="error"):
    code: str
    message: str
    game: str | None = None
    fatal: bool = False
