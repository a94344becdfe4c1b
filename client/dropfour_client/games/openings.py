"""Where games start: `empty`, `random:PLIES`, `balanced:PLIES`, or a file of positions."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import cycle, repeat
from pathlib import Path
from random import Random
from threading import Lock
from typing import TYPE_CHECKING

from dropfour_bots.scores import is_small
from dropfour_client.display.words import counted
from dropfour_client.formats.positions import read_file
from dropfour_protocol import Board, DropfourError, NotationError
from dropfour_protocol.files import read_text
from dropfour_protocol.rules import STANDARD, Rules

# These are imported late, since a bot that may not use the solver may still import `dropfour.envs`.
if TYPE_CHECKING:
    from dropfour_bots.solver import Solver
    from dropfour_client.games.solvable import Judge

Opening = tuple[int, ...]

DEFAULT_OPENINGS = "random:4"
OPENINGS_HELP = (
    "Where games start: empty, random:PLIES, balanced:PLIES (drawn with best play), "
    "or a FILE of positions, such as 4453 on each line."
)

_DEFAULT_PLIES = {"random": 4, "balanced": 6}
_MOST_PLIES = {"random": 20, "balanced": 12}
_LONGEST_BALANCED_OPENING = STANDARD.cells - 1
FILE_LIMIT_MB = 2
# After this many draws in a row that were all seen before, the openings have run out.
_PATIENCE = 100
_MOST_REMEMBERED = 100_000
_TRIAL_DRAWS = 2000
# With no book: the work to prove one opening drawn, and the trial that a board must pass.
_NODES_FOR_A_DRAW = 2_000_000
_TRIAL_NODES, _TRIAL_OPENINGS = 30_000_000, 10
_JUDGING = Lock()


class OpeningsError(DropfourError):
    """The openings are badly named, or their file is wrong."""


@dataclass(frozen=True)
class Openings:
    """`kind` is `empty`, `random` or `balanced` with `plies`, or `file` with its `lines`."""

    kind: str
    plies: int = 0
    lines: tuple[Opening, ...] = ()
    rules: Rules = STANDARD

    def stream(self, seed: int | str) -> Iterator[Opening]:
        """Openings without end, the same for the same seed. A file's come in its order."""
        rng = Random(f"openings {seed}")
        if self.kind == "file":
            return cycle(self.lines)
        return repeat(()) if self.kind == "empty" else _unrepeated(partial(self.draw, rng))

    def draw(self, rng: Random) -> Opening:
        """Any one of them, whatever was drawn before."""
        if self.kind == "file":
            return rng.choice(self.lines)
        if self.kind == "balanced" and self.rules.is_standard:
            return balanced_opening(rng, self.plies, _solver())
        while self.kind == "balanced":
            if _is_drawn(opening := random_opening(rng, self.plies, self.rules), self.rules):
                return opening
        return random_opening(rng, self.plies, self.rules)

    def __str__(self) -> str:
        if self.kind == "file":
            return f"{counted(len(self.lines), 'opening')} from a file"
        if self.kind == "empty":
            return "the empty board"
        return f"{self.kind} {self.plies}-ply openings"


def parse_openings(text: str, rules: Rules = STANDARD) -> Openings:
    """Read the value of `--openings`."""
    kind, colon, plies = (part.strip() for part in text.lower().partition(":"))
    if kind == "empty" and not colon:
        return Openings("empty", rules=rules)
    if kind in _DEFAULT_PLIES:
        plies = plies if colon else str(_DEFAULT_PLIES[kind])
        if not re.fullmatch(r"[0-9]{1,2}", plies) or int(plies) > _MOST_PLIES[kind]:
            raise OpeningsError(
                f"{kind} openings have 0 to {_MOST_PLIES[kind]} plies, not {plies!r}; "
                f"write it like {kind}:{_DEFAULT_PLIES[kind]}"
            )
        if int(plies) == 0 and kind == "balanced":
            raise OpeningsError("a balanced opening needs at least one move; try balanced:6")
        rng = Random(0)
        if all(_quiet_moves(rng, int(plies), rules) is None for _ in range(_TRIAL_DRAWS)):
            raise OpeningsError(f"{plies} random plies all but end a game on {rules}; give fewer")
        if kind == "balanced" and not rules.is_standard:
            _require_draws(int(plies), rules)
        return (
            Openings(kind, int(plies), rules=rules)
            if int(plies)
            else Openings("empty", rules=rules)
        )
    path = Path(text).expanduser()
    if not text or not path.exists():
        raise OpeningsError(
            f"there is no file {text!r}; give empty, random:PLIES, balanced:PLIES or a file"
        )
    return Openings("file", lines=read_unfinished(path, rules, "openings"), rules=rules)


def usual_openings(rules: Rules, *, is_graded: bool) -> Openings:
    """Random ones, except that grades get balanced ones wherever the solver can find them."""
    if is_graded and is_small(rules):
        with suppress(OpeningsError):
            return parse_openings("balanced", rules)
    return parse_openings(DEFAULT_OPENINGS, rules)


def random_opening(rng: Random, plies: int, rules: Rules = STANDARD) -> Opening:
    """Random moves that neither end the game nor let the next move end it."""
    while (moves := _quiet_moves(rng, plies, rules)) is None:
        pass
    return moves


def _quiet_moves(rng: Random, plies: int, rules: Rules) -> Opening | None:
    board = Board(rules=rules)
    while len(board.moves) < plies and board.open_columns:
        board = board.drop(rng.choice(board.open_columns))
    return board.moves if board.open_columns and not board.winning_columns(board.to_move) else None


def balanced_opening(rng: Random, plies: int, solver: "Solver") -> Opening:
    """A random opening of `plies` moves on the standard board that is drawn with best play."""
    if not 1 <= plies <= _LONGEST_BALANCED_OPENING:
        raise OpeningsError(
            f"a balanced opening has 1 to {_LONGEST_BALANCED_OPENING} moves, not {plies}"
        )
    while True:
        board = Board()
        while board.outcome() is None:
            column = rng.choice(board.open_columns)
            if len(board.moves) < plies - 1:
                board = board.drop(column)
            elif solver.reaches(board, column, 0) and not solver.reaches(board, column, 1):
                return (*board.moves, column)
            else:
                break


@cache
def _require_draws(plies: int, rules: Rules) -> None:
    """Refuse a board on which each balanced opening would be a long search, or an endless one."""
    from dropfour_client.games.solvable import Judge

    rng, judge, drawn = Random(0), Judge(rules, _NODES_FOR_A_DRAW), set()
    for _ in range(_TRIAL_DRAWS):
        if judge.is_drawn(Board.after(opening := random_opening(rng, plies, rules), rules)):
            drawn.add(opening)
        if len(drawn) == _TRIAL_OPENINGS:
            return
        if judge.work > _TRIAL_NODES:
            raise OpeningsError(
                f"on {rules}, it takes the solver too long to prove {plies}-ply openings drawn; "
                "give random:PLIES or a file"
                + ", or more plies"
                * (is_small(rules) and plies < _MOST_PLIES["balanced"])
            )
    raise OpeningsError(
        f"on {rules}, too few {plies}-ply openings are drawn with best play; "
        "give random:PLIES or a file, or other plies"
    )


@lru_cache(_MOST_REMEMBERED)
def _is_drawn(opening: Opening, rules: Rules) -> bool:
    with _JUDGING:
        return _judge(rules).is_drawn(Board.after(opening, rules))


@cache
def _judge(rules: Rules) -> "Judge":
    from dropfour_client.games.solvable import Judge

    return Judge(rules, _NODES_FOR_A_DRAW)


@cache
def _solver() -> "Solver":
    from dropfour_bots.solver import Solver

    return Solver(table_mb=16)


def _unrepeated(draw: Callable[[], Opening]) -> Iterator[Opening]:
    """To deterministic bots a repeated opening is a repeated game, so new ones go first."""
    seen: set[Opening] = set()
    misses = 0
    while True:
        opening = draw()
        misses += 1
        if misses >= _PATIENCE or len(seen) >= _MOST_REMEMBERED:
            seen.clear()
        if opening not in seen:
            seen.add(opening)
            misses = 0
            yield opening


def read_unfinished(path: Path | None, rules: Rules, what: str) -> tuple[Opening, ...]:
    """A file's positions, each with a move to make. `what` is the user's word for them.

    With no path, they come from standard input.
    """
    text = read_text(path, limit_mb=FILE_LIMIT_MB)
    return unfinished_in(text, str(path or "standard input"), rules, what)


def unfinished_in(text: str, name: str, rules: Rules, what: str) -> tuple[Opening, ...]:
    try:
        found = read_file(text, name, rules)
    except NotationError as error:
        raise OpeningsError(str(error)) from None
    if not found:
        raise OpeningsError(f"{name} holds no {what}; write one on each line, like 4453")
    for position in found:
        if (own := position.game.rules) != rules:
            raise OpeningsError(f"{name}, line {position.line}: this game is on {own}, not {rules}")
        if (board := position.game.board).outcome() is not None:
            raise OpeningsError(
                f"{name}, line {position.line}: the game {board} is over; take back its last move"
            )
    return tuple(position.game.moves for position in found)
