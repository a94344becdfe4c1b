"""What a tournament's worker is told and what it answers."""

from msgspec import Struct

from dropfour_bots.faults import Fault
from dropfour_bots.isolation.limits import Limits
from dropfour_client.tournament.model import (
    Answers,
    Check,
    Entry,
    Exam,
    PlayedGame,
    Strikes,
    TournamentSettings,
)
from dropfour_client.workers.jobs import WorkerKind

# A worker keeps this many bots loaded, and one more that plays them all.
CACHED_BOTS = 8
ROUNDS_A_SITTING = 10


class Fixture(Struct, frozen=True, gc=False):
    """A game to play."""

    players: tuple[str, str]
    round: int
    opening: tuple[int, ...]
    seed: int

    @property
    def sitting(self) -> tuple[frozenset[str], int]:
        """The same for the games that a pair of freshly loaded bots play one after another."""
        return frozenset(self.players), (self.round - 1) // ROUNDS_A_SITTING


class TournamentJob(Struct, frozen=True, tag=True):
    """Play the fixtures, or set the `exam`, or else check the entries.

    No bot is kept from another `run`.
    The `cold` get no untimed move: their check showed that it is of no use to them. The `fresh` are
    loaded again for each sitting, so that what they remember of other games changes no grade.
    The `unmeasured` are waited for when they are late, to learn what clock they need. With
    `needs_quiet`, a game that a busy machine keeps spoiling is given up.
    """

    run: str
    settings: TournamentSettings
    limits: Limits
    entries: dict[str, Entry]
    fixtures: list[Fixture]
    strikes: Strikes
    cold: list[str]
    fresh: list[str]
    unmeasured: list[str]
    needs_quiet: bool
    exam: Exam | None = None

    @property
    def is_check(self) -> bool:
        return not (self.fixtures or self.exam)

    @property
    def digests(self) -> list[str]:
        return [entry.digest for entry in self.entries.values()]


class Checked(Struct, frozen=True, tag=True):
    check: Check
    printed: str = ""


class GameReport(Struct, frozen=True, tag=True):
    """`printed` is by seat, and `fault` tells the loser's author of a forfeit."""

    game: PlayedGame
    printed: tuple[str, str] = ("", "")
    fault: Fault | None = None


class Starved(Struct, frozen=True, tag=True):
    """The machine stayed too busy for these two to play a game that a grade could rest on."""

    players: tuple[str, str]


News = Checked | GameReport | Answers | Starved

WORKER = WorkerKind(f"{__package__}.worker", News)
