"""What a worker is told and what it answers, as msgpack frames that start with their length."""

import struct

import msgspec
from msgspec import Struct

from dropfour_client.tournament.model import Check, Entry, PlayedGame, Strikes, TournamentSettings

# A worker keeps this many hosts loaded, and one visitor who plays them all.
CACHED_BOTS = 8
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
    settings: TournamentSettings
    entries: dict[str, Entry]
    fixtures: list[Fixture]
    strikes: Strikes


class Bundle(Struct, frozen=True, tag=True):
    data: bytes


class Need(Struct, frozen=True, tag=True):
    """Answered by a Bundle."""

    digest: str


class Checked(Struct, frozen=True, tag=True):
    check: Check
    printed: str = ""


class GameReport(Struct, frozen=True, tag=True):
    """`printed` is by seat, and `fault` tells the loser's author of a forfeit."""

    game: PlayedGame
    printed: tuple[str, str] = ("", "")
    fault: str = ""


class Finished(Struct, frozen=True, tag=True):
    """The job is done, or else the worker is about to stop because of `failure`."""

    failure: str = ""


News = Checked | GameReport
ToWorker = Job | Bundle
FromWorker = Need | Checked | GameReport | Finished


def frame(message: ToWorker | FromWorker) -> bytes:
    body = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
