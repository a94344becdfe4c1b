"""What all messages share: the two directions, the limits, and the types of fields."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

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
