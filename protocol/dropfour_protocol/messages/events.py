"""Events: round robins, Swiss tournaments and knockouts that a server runs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dropfour_protocol.messages.base import (
    MAX_EVENT_GAMES,
    MAX_SWISS_ROUNDS,
    Count,
    Kind,
    Milliseconds,
    Text,
    Title,
    ToPlayer,
    ToServer,
)
from dropfour_protocol.messages.standings import GameRecord

Format = Literal["round-robin", "swiss", "knockout"]
EventState = Literal["open", "running", "finished", "cancelled"]


class EventTerms(Struct, frozen=True, gc=False):
    """Without `starts_at`, in seconds since 1970, it starts when the operator says."""

    title: Title
    format: Format
    move_ms: Milliseconds
    bank_ms: Milliseconds = 0
    games: Annotated[int, Meta(ge=1, le=MAX_EVENT_GAMES)] = 2
    swiss_rounds: Annotated[int, Meta(ge=0, le=MAX_SWISS_ROUNDS)] = 0  # Or the usual number.
    only: Kind | None = None
    starts_at: Annotated[float, Meta(ge=0, le=2**32)] | None = None
    wait_ms: Milliseconds = 60_000  # For an entrant who is not there.
    pause_ms: Milliseconds = 5_000  # Between rounds, and between a person's games.


class EventSummary(Struct, frozen=True, gc=False):
    event: int
    terms: EventTerms
    state: EventState
    entrants: int
    round: int  # From 1, or 0 before the start.
    rounds: int
    winners: tuple[str, ...] = ()


class EventRow(Struct, frozen=True, gc=False):
    rank: int
    name: str
    kind: str
    seed: int  # From 1, or 0 before the start.
    points: float = 0.0
    wins: int = 0
    losses: int = 0
    draws: int = 0
    status: Literal["in", "out", "withdrawn"] = "in"
    issued_to: str | None = None  # Its account's name on the operator's list.


class PairingGame(Struct, frozen=True, gc=False):
    """A game that was played to its end. `winner` is an index in the pairing's `players`."""

    game: str
    winner: int | None


class Pairing(Struct, frozen=True, gc=False):
    """One name is a bye. `winner` is an index in `players`, and `game` the latest of theirs."""

    players: tuple[str, ...]
    points: tuple[float, float]
    winner: int | None
    state: Literal["waiting", "playing", "finished"]
    game: str | None = None
    forfeited: bool = False
    games: tuple[PairingGame, ...] = ()


class Absence(Struct, frozen=True, gc=False):
    """An entrant who could not begin a game now. `why` follows the name, as in "is resting"."""

    name: str
    why: str
    is_awaited: bool = False  # Whether a game of theirs is due.
    seconds: int | None = None  # Until they forfeit it; nil where the delay is not their fault.


class Break(Struct, frozen=True, gc=False):
    """The pause before these players' next game or, with none, before the next round."""

    players: tuple[str, ...]
    seconds: int


class GetEvents(ToServer, tag="get_events"):
    follow: bool = False


class Events(ToPlayer, tag="events"):
    events: tuple[EventSummary, ...]


class GetEvent(ToServer, tag="get_event"):
    """A connection follows one event at a time."""

    event: Count
    follow: bool = False


class Event(ToPlayer, tag="event"):
    """`pairings` has each round of a knockout so far, or the latest round of another format."""

    summary: EventSummary
    rows: tuple[EventRow, ...]
    pairings: tuple[tuple[Pairing, ...], ...]
    absent: tuple[Absence, ...] = ()
    breaks: tuple[Break, ...] = ()


class GetEventRound(ToServer, tag="get_event_round"):
    event: Count
    round: Count
    thoughts: bool = False  # For as many of its games as fit a page.


class EventRound(ToPlayer, tag="event_round"):
    """`games` are by pairing. One that was forfeited with no play has an empty id."""

    pairings: tuple[Pairing, ...]
    games: tuple[tuple[GameRecord, ...], ...]
    event: int
    round: int


class JoinEvent(ToServer, tag="join_event"):
    """With `name` and `token`, for a bot that must keep its own connection or has none."""

    event: Count
    leave: bool = False
    name: Text | None = None
    token: Text | None = None
