"""The authors' API: a bot is given turns, and answers with columns."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any

from dropfour_protocol import Board, Seat


@dataclass(frozen=True)
class Game:
    """A game that has started. `board` holds its opening, or where it stood on reconnecting.

    In a match or a tournament, `seed` is that of the bot's first turn.
    """

    game: str
    seat: Seat
    opponent: str
    board: Board
    rated: bool
    seed: int | None = None


@dataclass(frozen=True)
class Result:
    """A game that has ended. `winner` is None for a draw, and for an aborted game."""

    game: str
    seat: Seat
    opponent: str
    board: Board
    winner: Seat | None
    reason: str


class _Dice(Random):
    """`Random(number)`, less the Python calls around its seeding, which every move would pay."""

    gauss_next = None
    if not TYPE_CHECKING:
        __init__ = Random.__base__.seed


@dataclass(kw_only=True)
class Turn:
    """One decision. `time_ms` is safe to use; the game is lost after `move_ms + bank_ms`.

    `reported` has what `report` was given, not yet checked.
    """

    game: str
    board: Board
    time_ms: float
    move_ms: int
    bank_ms: int
    seed: int
    reported: dict[str, Any] | None = None
    _rng: Random | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def seat(self) -> Seat:
        return self.board.to_move

    @property
    def rng(self) -> Random:
        """Seeded by the server, so that a seeded game repeats."""
        if self._rng is None:  # `cached_property` would add a twentieth to an instant bot's game.
            self._rng = _Dice(self.seed)
        return self._rng

    def report(
        self,
        *,
        work: float | None = None,
        score: float | None = None,
        depth: int | None = None,
        line: Sequence[int] | None = None,
        columns: Sequence[float | None] | Mapping[int, float] | None = None,
        labels: Sequence[str | None] | Mapping[int, str] | None = None,
        text: str | None = None,
        **unknown: object,
    ) -> None:
        """Say what this decision rests on. A later call adds to an earlier one.

        `work` counts playouts or nodes. `score` and each of `columns` are higher where it is better
        for the bot, and `labels` are shown with `columns`. `line` is the play that it expects, from
        this move on. A mistake here is logged, and never loses the game.
        """
        known = {"work": work, "score": score, "depth": depth, "line": line, "text": text}
        given = known | {"columns": columns, "labels": labels} | unknown
        said = {key: value for key, value in given.items() if value is not None}
        self.reported = self.reported | said if self.reported else said


class Bot(ABC):
    """A bot with state. It is built once, with the options of its SPEC as keyword arguments.

    Building is off the clock, so load and compile there. Calls never overlap.
    """

    learns: bool = False

    @abstractmethod
    def choose(self, turn: Turn) -> int:
        """Return a column, counting from 0 at the left."""

    def game_started(self, game: Game) -> None:  # noqa: B027
        pass

    def game_ended(self, result: Result) -> None:  # noqa: B027
        """Off the clock: the game's slot is not filled again until this returns."""

    def close(self) -> None:  # noqa: B027
        pass
