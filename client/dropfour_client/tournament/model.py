"""What a tournament is made of. The journal stores these, and workers are sent them."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct, field

from dropfour_bots.faults import Fault
from dropfour_protocol import Board, DropfourError, Reason
from dropfour_protocol.board import FORFEITS
from dropfour_protocol.messages import Format
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.thoughts import Thoughts

UNPLAYED = "unplayed"
STRIKES_TO_RETIRE = 10
MOST_GAMES_A_PAIRING = 10_000
BUILT_IN_POSITIONS = "built-in"


class TournamentError(DropfourError):
    """The tournament cannot start, or cannot go on."""


class Entry(Struct, frozen=True):
    """A row of the results. `kind`, `target` and `options` are its SPEC, seen from its own folder.

    `digest` stands for all that it plays with, and `work` for only what can change its play. A
    `problem` was found without running it. Where the target is the course's adapter, `adapted`
    names the student's file.
    """

    name: str
    source: str
    kind: str = ""
    target: str = ""
    options: dict[str, str] = field(default_factory=dict)
    digest: str = ""
    remark: str = ""
    problem: str = ""
    in_gauntlet: bool = False
    adapted: str = ""
    work: str = ""

    @property
    def adapter(self) -> str:
        """The adapter's file name, without its folder, as it appears in a fault."""
        return self.target.rpartition("/")[2]


class TournamentSettings(Struct, frozen=True):
    """Each pairing plays `rounds` openings, from both seats. `openings` tells files apart too."""

    rounds: int
    move_ms: int
    openings: str
    seed: int
    start_seconds: float
    memory_mb: int
    bank_ms: int = 0
    rules: Rules = STANDARD
    format: Format = "round-robin"
    swiss_rounds: int = 0  # Or the usual number.
    is_graded: bool = False
    allow_solver: bool = True
    # A journal of release 1.0 or 1.1 drew each pairing's openings and dice from its names.
    draws_by_name: bool = True


class Part(Struct, frozen=True, omit_defaults=True):
    """One part of a rubric: against an `opponent`, on `positions`, or by place in a `round_robin`.

    In a plan, the opponent is an entry's name. With `pass_at` it is all or nothing. Its `games` are
    0 unless they were chosen, and `left_out` says why this run cannot know its marks.
    """

    name: str
    weight: float
    opponent: str = ""
    positions: str = ""
    round_robin: bool = False
    pass_at: float = 0.0
    full_at: float = 1.0
    games: int = 0
    left_out: str = ""


class Plan(Struct, frozen=True, tag="plan"):
    settings: TournamentSettings
    entries: tuple[Entry, ...]
    format: int = 1
    parts: tuple[Part, ...] = ()

    @property
    def is_gauntlet(self) -> bool:
        return bool(self.parts) or any(entry.in_gauntlet for entry in self.entries)

    @property
    def parts_in_play(self) -> list[Part]:
        return [part for part in self.parts if not part.left_out]

    @property
    def has_round_robin(self) -> bool:
        """Whether a part of its rubric is for the place in the class."""
        return any(part.round_robin for part in self.parts_in_play)

    @property
    def paired(self) -> list[Entry]:
        """Those whose pairings last the settings' rounds. A rubric's opponents have their own."""
        if not self.parts:
            return list(self.entries)
        return [entry for entry in self.entries if self.has_round_robin and not entry.in_gauntlet]


class Exam(Struct, frozen=True):
    """Positions in which an entry is asked for one move."""

    digest: str
    positions: tuple[tuple[int, ...], ...]


class Answers(Struct, frozen=True, tag="answers"):
    """An entry's column in each position of an exam, or None. `fault` explains the first None."""

    name: str
    exam: str
    columns: tuple[int | None, ...]
    fault: Fault | None = None


class Check(Struct, frozen=True, tag="check"):
    """Whether an entry loads, how long that and a trial move took, and how the `trial` failed."""

    name: str
    problem: str = ""
    load_ms: float = 0.0
    move_ms: float = 0.0
    fault: Fault | None = None
    trial: Fault | None = None
    warms_up: bool = True
    advice: str = ""

    @classmethod
    def failed(cls, name: str, fault: Fault) -> Self:
        return cls(name, fault.headline(), fault=fault)


class PlayedGame(Struct, frozen=True, gc=False, tag="game"):
    """Its players, in seat order, and its round tell it from every other.

    An UNPLAYED game is lost by each seat that is not its winner, which may be both. `fault` says
    why the loser forfeited, and has no detail. `confined` is the word of the worker that played it.
    `seed` gave both bots their random numbers, and is None where the game cannot be repeated.
    """

    players: tuple[str, str]
    round: int
    moves: tuple[int, ...]
    opening: int
    winner: int | None
    reason: str
    used_ms: tuple[float, float] = (0.0, 0.0)
    ended_at: float = 0.0
    fault: Fault | None = None
    confined: bool = False
    seed: int | None = None
    thoughts: Thoughts = ()

    def points(self, seat: int) -> float:
        if self.winner is None and self.reason != UNPLAYED:
            return 0.5
        return float(self.winner == seat)

    def is_forfeited_by(self, seat: int) -> bool:
        return self.winner != seat and (self.reason in FORFEITS or self.reason == UNPLAYED)

    def winning_plies(self, rules: Rules) -> tuple[int, ...]:
        """The discs of the line that won, if one did, as indices into `moves`."""
        return Board.after(self.moves, rules).winning_plies() if self.reason == Reason.FOUR else ()

    def moves_by(self, seat: int) -> int:
        return (len(self.moves) + 1 - seat) // 2 - (self.opening + 1 - seat) // 2


Record = Check | PlayedGame | Answers


class Strikes(Struct):
    """Games lost in a row without one move. Each may cost a clock and a restart, so few may."""

    counts: dict[str, int] = field(default_factory=dict)

    def is_retired(self, name: str) -> bool:
        return self.counts.get(name, 0) >= STRIKES_TO_RETIRE

    def add(self, game: PlayedGame) -> None:
        for seat, name in enumerate(game.players):
            if self.is_retired(name):
                continue
            if game.moves_by(seat):
                self.counts.pop(name, None)
            elif game.is_forfeited_by(seat):
                strikes = STRIKES_TO_RETIRE if game.reason == UNPLAYED else 1
                self.counts[name] = self.counts.get(name, 0) + strikes

    def of(self, names: Iterable[str]) -> Self:
        return type(self)({name: self.counts[name] for name in names if name in self.counts})
