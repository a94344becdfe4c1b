"""Every message on the wire. docs/reference/protocol.md says what each one means.

Constructors check nothing; the codec checks what arrives.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from dropfour_protocol.rules import MOST_CELLS, STANDARD, Rules
from dropfour_protocol.thoughts import Thoughts

PROTOCOL = 1
DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 7604
DEFAULT_URL = f"ws://{DEFAULT_HOST}:{DEFAULT_PORT}"

# The bots' clock on the ladder, and what a server adds to each move unless it is told otherwise.
LADDER_MOVE_MS = 2_000
LADDER_BANK_MS = 60_000
GRACE_MS = 100

MAX_BATCH = 1024
MAX_SLOTS = 1024
MAX_PAGE = 1000
MAX_EVENT_GAMES = 10
MAX_SWISS_ROUNDS = 30
MAX_TITLE = 64
MAX_CLOCK_MS = 24 * 60 * 60 * 1000

Kind = Literal["bot", "human"]
Cause = Literal["crashed", "illegal", "timeout"]
SeatNumber = Literal[0, 1]
GameId = Annotated[str, Meta(min_length=1, max_length=64)]
Text = Annotated[str, Meta(max_length=256)]
Milliseconds = Annotated[int, Meta(ge=0, le=MAX_CLOCK_MS)]
Title = Annotated[str, Meta(min_length=1, max_length=MAX_TITLE)]
RequestId = Annotated[str, Meta(max_length=64)] | int
Count = Annotated[int, Meta(ge=0, lt=2**53)]


class ToServer(Struct, tag_field="type", omit_defaults=True, gc=False):
    pass


class ToPlayer(Struct, tag_field="type", gc=False):
    pass


# Playing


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


# Invitations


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


# Watching


class Watch(ToServer, tag="watch"):
    """Ask for a `position` now and after every move, then the `end`. A finished game works too."""

    game: GameId


class Unwatch(ToServer, tag="unwatch"):
    game: GameId


class Position(ToPlayer, tag="position"):
    """`move_ms` and `bank_ms` are what each seat has left now; nil for an untimed seat."""

    game: str
    players: tuple[str, str]
    moves: tuple[int, ...]
    rated: bool
    move_ms: tuple[int | None, int | None]
    bank_ms: tuple[int | None, int | None]
    opening: int
    line: tuple[int, ...] = ()  # Which of the moves make the winning line.
    clock: tuple[int, int] | None = None  # The move_ms and bank_ms that its challenge named.
    score: tuple[float, float] = (0.0, 0.0)  # From the games that these two have just played.
    first_disc_ms: int | None = None  # Until the game is called off, if the mover has yet to begin.
    thoughts: Thoughts = ()  # Empty while they could help a player.


class Away(ToPlayer, tag="away"):
    """How long each seat has to come back, counted on its turn; nil for one who is here."""

    game: str
    left_ms: tuple[int | None, int | None]
    clock_waits: bool = False  # After a restart, until the mover is back.


# Standings and history


class Standing(Struct, frozen=True, gc=False):
    rank: int
    name: str
    kind: str
    rating: int
    interval: int
    games: int
    wins: int
    losses: int
    draws: int
    online: bool = False
    at_least: int | None = None  # A lower bound, for a player who has never lost.
    proven: int | None = None  # What luck cannot explain.
    provisional: bool = False  # With too little evidence, and so after all who have enough.
    shown: int | None = None  # The one rating that people see, which decides the order.
    sparring: bool = False  # One of the house's levels. It has the rank of the next player.


class GameSummary(Struct, frozen=True, gc=False):
    game: str
    players: tuple[str, str]
    ratings: tuple[int | None, int | None]
    ply: int
    rated: bool
    winner: int | None = None


class GameRecord(Struct, frozen=True, gc=False):
    game: str
    players: tuple[str, str]
    moves: tuple[int, ...]
    winner: int | None
    reason: str
    rated: bool = False
    opening: int = 0  # How many of the moves were given, not played.
    used_ms: tuple[float, float] = (0.0, 0.0)
    ended_at: float = 0.0  # Seconds since 1970.
    rules: Rules = STANDARD  # A saved record may have none.
    thoughts: Thoughts = ()  # Empty where they were not asked for.


class HeadToHead(Struct, frozen=True, gc=False):
    opponent: str
    wins: int
    losses: int
    draws: int


class GetStandings(ToServer, tag="get_standings"):
    follow: bool = False
    skip: Count = 0
    season: Text | None = None  # A past one.


class Standings(ToPlayer, tag="standings"):
    rows: tuple[Standing, ...]
    total: int


class GetLiveGames(ToServer, tag="get_live_games"):
    follow: bool = False


class LiveGames(ToPlayer, tag="live_games"):
    """The best running games, and the latest finished ones: bots' games are over in a blink."""

    running: tuple[GameSummary, ...]
    recent: tuple[GameSummary, ...]
    total: int


class GetProfile(ToServer, tag="get_profile"):
    name: Text


class Profile(ToPlayer, tag="profile"):
    name: str
    kind: str
    chart: tuple[tuple[float, int], ...]  # Seconds since 1970 and rating, oldest first.
    opponents: tuple[HeadToHead, ...]
    standing: Standing | None = None
    about: str = ""  # How a house bot works, in its own words.


class GetGames(ToServer, tag="get_games"):
    """A page of finished games: everyone's, one player's, or the one with the id `game`."""

    player: Text | None = None
    game: GameId | None = None
    oldest_first: bool = False
    cursor: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 50
    thoughts: bool = False  # They make a page shorter. One game comes with them anyway.


class Games(ToPlayer, tag="games"):
    games: tuple[GameRecord, ...]
    cursor: int | None = None  # Asks for the next page; nil on the last.


# Events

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


# The operator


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
