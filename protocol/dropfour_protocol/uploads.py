"""The messages about uploaded bots: their authors', and the hosting process's."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dropfour_protocol.messages import Count, GameId, GameRecord, Text, ToPlayer, ToServer

MOST_BYTES = 20 << 20
PIECE_BYTES = 128 << 10
LONGEST_LOG = 16_000
LONGEST_NOTE = 200
# A hosted bot's clock, unless the operator gives another.
HOSTED_MOVE_MS = 100
HOSTED_BANK_MS = 10_000

Number = Annotated[int, Meta(ge=1, lt=2**31)]
Log = Annotated[str, Meta(max_length=LONGEST_LOG)]
Note = Annotated[str, Meta(max_length=LONGEST_NOTE)]
Verdict = Literal["waiting", "accepted", "refused"]


# Authors. `token` is the bot's, and the operator needs none.


class Upload(ToServer, tag="upload"):
    """One piece of a file or an archive of `size` bytes. Offset 0 starts afresh."""

    name: Text
    file: Text
    size: Count
    offset: Count
    data: bytes
    token: Text = ""
    note: Note = ""


class Received(ToPlayer, tag="received"):
    """`version` is set after the last piece, once the upload is committed."""

    offset: int
    version: int | None = None


class GetUploads(ToServer, tag="get_uploads"):
    name: Text
    token: Text = ""


class UseUpload(ToServer, tag="use_upload"):
    """Have an accepted version play or, with none, withdraw the bot."""

    name: Text
    version: Number | None = None
    token: Text = ""


class SetNote(ToServer, tag="set_note"):
    name: Text
    version: Number
    note: Note = ""
    token: Text = ""


class Version(Struct, frozen=True):
    """`summary` is one line on the verdict. `get_log` has the rest.

    The rating and the record are of its rated games in this season.
    """

    version: int
    file: str
    size: int
    uploaded_at: float
    verdict: Verdict
    summary: str = ""
    note: str = ""
    rating: int | None = None
    wins: int = 0
    losses: int = 0
    draws: int = 0
    provisional: bool = True


class LoggedGame(Struct, frozen=True):
    """`record` is nil where the bot did not load, and `problem` says why it forfeited."""

    game: str
    version: int
    at: float
    problem: str = ""
    record: GameRecord | None = None
    in_event: bool = False


class Uploads(ToPlayer, tag="uploads"):
    """Both lists have the newest first. `resting` is why the bot has been taken off for a while.

    `is_hosting` is false while there is no hosting process, or while it is failing.
    """

    name: str
    playing: int | None
    versions: tuple[Version, ...]
    games: tuple[LoggedGame, ...]
    resting: str = ""
    is_hosting: bool = True
    move_ms: int = HOSTED_MOVE_MS
    bank_ms: int = HOSTED_BANK_MS
    has_opponent: bool = True  # Whether another account's bot is on the ladder.
    deadline: float | None = None
    is_frozen: bool = False
    is_banned: bool = False


class GetLog(ToServer, tag="get_log"):
    """What the bot printed, with any traceback, in a `game` or in the trial of a `version`."""

    name: Text
    game: GameId | None = None
    version: Number | None = None
    token: Text = ""


class BotLog(ToPlayer, tag="bot_log"):
    text: str


class GetUpload(ToServer, tag="get_upload"):
    name: Text
    version: Number
    offset: Count = 0
    token: Text = ""


class UploadPiece(ToPlayer, tag="upload_piece"):
    file: str
    size: int
    data: bytes


# The hosting process


LONGEST_LOADING_MS = 300_000  # For one bot, in real time. Its own limits are far shorter.


def longest_move_ms(allowed_ms: float) -> float:
    """The real time that a hosted bot's move may take, with its waiting for a core."""
    return 2 * allowed_ms + 20_000


class Host(ToServer, tag="host"):
    """Take over the hosting, or say how many bots may think at once from now on."""

    cores: Annotated[int, Meta(ge=1, le=4096)]
    standby: bool = False  # Do nothing while another process hosts.


class Hosted(Struct, frozen=True):
    """`key` tells uploads apart for good, and `ticket` is a token for one login."""

    name: str
    version: int
    key: str
    ticket: str = ""


class Load(ToPlayer, tag="load"):
    """Load the bots and log each in, until the server ends its connection with `unloaded`.

    For a `trial`, only try the bot. It is cut off after any `seconds`.
    """

    job: int
    bots: tuple[Hosted, ...]
    move_ms: int
    bank_ms: int
    trial: bool = False
    seconds: float | None = None
    think_ms: int | None = None  # The most that the bots are advised to spend on a move.


class HostingReport(ToServer, tag="report"):
    """What a bot printed in a game or, with none, in its trial or in failing to load.

    `problem` says why it failed. With `wants_time`, the job's `seconds` ran out first.
    """

    job: int
    bot: Hosted
    game: GameId | None = None
    problem: Log = ""
    remark: Log = ""
    log: Log = ""
    wants_time: bool = False


class Lost(ToServer, tag="lost"):
    """The worker stopped before it had finished the job, which is the fault of no bot."""

    job: int
    cause: Log = ""


class Forget(ToPlayer, tag="forget"):
    """A player has been removed, so drop every loaded bot and every copy of an upload."""
