"""What a lane is told and what it answers, as msgpack frames that start with their length."""

import struct

import msgspec
from msgspec import Struct

from dropfour_client.lab.tournament.model import Check, Entry, Game, Settings, Strikes

# A lane keeps this many hosts loaded, and one visitor who plays them all.
HOSTS = 8
LENGTH = struct.Struct("!I")


class Fixture(Struct, frozen=True, gc=False):
    """A game to play."""

    players: tuple[str, str]
    round: int
    opening: tuple[int, ...]
    seed: int


class Job(Struct, frozen=True, tag=True):
    """Play the fixtures or, with none, check the entries. No bot is kept from another `run`."""

    run: str
    settings: Settings
    entries: dict[str, Entry]
    fixtures: list[Fixture]
    strikes: Strikes


class Parcel(Struct, frozen=True, tag=True):
    data: bytes


class Need(Struct, frozen=True, tag=True):
    """Answered by a Parcel."""

    digest: str


class Checked(Struct, frozen=True, tag=True):
    check: Check
    printed: str = ""


class GameReport(Struct, frozen=True, tag=True):
    """`printed` is by seat, and `fault` tells the loser's author of a forfeit."""

    game: Game
    printed: tuple[str, str] = ("", "")
    fault: str = ""


class Finished(Struct, frozen=True, tag=True):
    """The job is done, or else the lane is about to stop because of `failure`."""

    failure: str = ""


News = Checked | GameReport
ToLane = Job | Parcel
FromLane = Need | Checked | GameReport | Finished


def frame(message: ToLane | FromLane) -> bytes:
    body = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
