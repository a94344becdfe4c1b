"""Invitations by link, and what else a person has left open."""

from typing import Literal

from msgspec import Struct

from dropfour_protocol.messages.base import Milliseconds, SeatNumber, Text, ToPlayer, ToServer


class Invite(ToServer, tag="invite"):
    """A challenge to whoever brings the code. A person has one at a time."""

    seat: SeatNumber | None = None
    rated: bool | None = None
    move_ms: Milliseconds | None = None
    bank_ms: Milliseconds | None = None


class GetInvitation(ToServer, tag="get_invitation"):
    code: Text


class AcceptInvitation(ToServer, tag="accept_invitation"):
    code: Text


class Invitation(ToPlayer, tag="invitation"):
    """The seat is the guest's, or nil for either. `game` is set once someone has accepted."""

    code: str
    host: str
    seat: int | None
    rated: bool
    move_ms: int
    bank_ms: int
    game: str | None = None


class PausedGame(Struct, frozen=True, gc=False):
    """An untimed game against a bot that was called off. A challenge on these terms resumes it."""

    game: str
    opponent: str
    seat: SeatNumber
    moves: tuple[int, ...]
    clock: tuple[int, int] | None


class Pending(ToPlayer, tag="pending"):
    """What a person has left open. It is sent after each change, and after `welcome` if any is."""

    invitation: Invitation | None = None
    paused: PausedGame | None = None


class Discard(ToServer, tag="discard"):
    what: Literal["invitation", "paused"]
