"""What only a server's operator may ask, and the answers."""

from typing import Annotated

from msgspec import Meta, Struct

from dropfour_protocol.messages.base import (
    Count,
    GameId,
    Kind,
    Milliseconds,
    Text,
    Title,
    ToPlayer,
    ToServer,
)
from dropfour_protocol.messages.events import EventSummary, EventTerms
from dropfour_protocol.messages.standings import GameRecord
from dropfour_protocol.rules import MOST_CELLS


class CreateEvent(ToServer, tag="create_event"):
    terms: EventTerms
    enter_all: bool = False  # Every uploaded bot that can play.


class StartEvent(ToServer, tag="start_event"):
    event: Count


class CancelEvent(ToServer, tag="cancel_event"):
    event: Count


class Rename(ToServer, tag="rename"):
    name: Text
    to: Text


class Remove(ToServer, tag="remove"):
    name: Text


class EndSeason(ToServer, tag="end_season"):
    """Keep the standings under this name, and begin a fresh ladder."""

    name: Title


class GetPlayers(ToServer, tag="get_players"):
    skip: Count = 0


class PlayerRow(Struct, frozen=True, gc=False):
    name: str
    kind: str
    games: int  # Rated, in this season.
    online: bool
    banned: bool
    voided: bool


class Players(ToPlayer, tag="players"):
    rows: tuple[PlayerRow, ...]
    total: int


class GetStatus(ToServer, tag="get_status"):
    pass


class Status(ToPlayer, tag="status"):
    """`trouble` says why the database cannot be written, and `problems` what else is wrong."""

    started_at: float
    database: str
    trouble: str | None
    registration_open: bool
    players: int
    online: int
    banned: int
    games: int
    running: int
    seasons: tuple[str, ...]  # The past ones.
    events: tuple[EventSummary, ...]
    problems: tuple[str, ...]


class Schedule(ToServer, tag="schedule"):
    """Order one unrated game. It starts when both players are online with a slot free."""

    game: GameId
    players: tuple[Text, Text]
    opening: Annotated[tuple[int, ...], Meta(max_length=MOST_CELLS)] = ()
    move_ms: Milliseconds | None = None
    bank_ms: Milliseconds | None = None
    seed: int | None = None


class Result(ToPlayer, tag="result"):
    """The committed record of a scheduled game."""

    record: GameRecord


class SetRegistration(ToServer, tag="set_registration"):
    open: bool


class SetToken(ToServer, tag="set_token"):
    """Register a name with this token or, with `replace`, give a known name a new token."""

    name: Text
    token: Text
    kind: Kind | None = None
    replace: bool = False
    issued: bool = True  # False registers it as anyone could.


class Ban(ToServer, tag="ban"):
    name: Text
    lift: bool = False


class Void(ToServer, tag="void"):
    """Leave all of a player's games out of everyone's ratings or, with `undo`, count them again."""

    name: Text
    undo: bool = False


class Backup(ToServer, tag="backup"):
    """Ask for the next piece of a SQLite copy of the database. Offset 0 takes a new copy."""

    offset: Count = 0


class BackupPiece(ToPlayer, tag="backup_piece"):
    data: bytes
    size: int


class Done(ToPlayer, tag="done"):
    """An operator's change is committed."""
