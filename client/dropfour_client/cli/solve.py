import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import TYPE_CHECKING, cast

import click

from dropfour_bots.review import best_of, exact_columns, result_of
from dropfour_bots.scores import Bounds, is_small
from dropfour_client.cli.options.rules import rules_are_given, rules_option
from dropfour_client.formats.lines import arriving
from dropfour_client.formats.positions import Position, Unread, read_position, read_stream
from dropfour_protocol import Board, DropfourError, NotationError, Rules
from dropfour_protocol.notation import ColumnZero

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

_ONE_MOVE = re.compile(r",*(\w|[a-p][0-9]{1,2}|[0-9]+\.),*", re.IGNORECASE)
_SECONDS_ON_A_LARGE_BOARD = 10
_EXAMPLES = """\b
Examples:
  dropfour solve 4453 "4 4 5" ddec "d1 d2 c1"
  dropfour solve --all -          (- is the empty board)
  dropfour solve --rules 6x7 --weak -
  dropfour solve --threads 4 < positions.txt
"""


@click.command(epilog=_EXAMPLES)
@click.argument("positions", metavar="[MOVES]...", nargs=-1)
@click.option("--all", "every_column", is_flag=True, help="Score each column; - for a full one.")
@click.option("--weak", is_flag=True, help="Find only the result: 1, 0 or -1. It is quicker.")
@rules_option
@click.option(
    "--seconds",
    type=float,
    metavar="S",
    help="The time for each position; inf for no limit.  "
    f"[default: {_SECONDS_ON_A_LARGE_BOARD} on a board of over 42 cells, and else no limit]",
)
@click.option("--no-book", is_flag=True, help="Search without the opening book.")
@click.option(
    "--base",
    type=click.IntRange(0, 1),
    metavar="0|1",
    default=1,
    show_default=True,
    help="The digit that the input has for the leftmost column.",
)
@click.option(
    "--table-mb",
    type=click.IntRange(1, 16384),
    metavar="MB",
    default=64,
    show_default=True,
    help="The size of the table of known positions.",
)
@click.option(
    "--threads",
    type=click.IntRange(1, 256),
    metavar="N",
    default=1,
    show_default=True,
    help="Search on up to this many cores.",
)
def command(
    positions: tuple[str, ...],
    every_column: bool,
    weak: bool,
    rules: Rules,
    seconds: float | None,
    no_book: bool,
    base: int,
    table_mb: int,
    threads: int,
) -> None:
    """Score positions exactly, and print a line `MOVES SCORE` for each.

    Each argument is a position: moves, a link, a drawn grid or Kaggle's cells. With none, they come
    from standard input, where a line may end in a score, which is checked. A score is for the side
    to move: 0 is a draw, a win is 1 with the winner's last disc and one more for each disc sooner,
    and a loss is the negative. If time runs out, it prints what is proved, as LOW..HIGH, or else
    `unknown`. A saved game is solved under its own rules.
    """
    if seconds is not None and not seconds > 0:  # No range excludes NaN.
        raise click.BadParameter(f"give more than 0, not {seconds:g}", param_hint="--seconds")
    solver = partial(_solver, book=not no_book, table_mb=table_mb, threads=threads)
    answers = partial(_answers, every_column=every_column, weak=weak, seconds=seconds)
    waiting: list[Position] = []
    explain = lru_cache(_tell)

    def answer_waiting() -> None:
        """Positions that arrive together are solved together, so that threads can share them."""
        for own_rules, group in groupby(waiting, key=lambda entry: entry.game.rules):
            entries = list(group)
            boards = [entry.game.board for entry in entries]
            found = answers(solver(own_rules), boards)
            for entry, board, columns in zip(entries, boards, found, strict=True):
                print(str(board) or "-", *map(_written, columns), flush=True)
                if any(one and one.score is None for one in columns):
                    explain("Time ran out before all was proved; --seconds allows more.")
                if mistake := _wrong_claim(entry, columns, base, weak=weak):
                    _tell(f"{source} {entry.line}: {mistake}")
        waiting.clear()

    given_rules = rules if rules_are_given() else None
    source, failed, titled = "argument" if positions else "line", False, False
    for entry in (
        _from_arguments(positions, base, rules)
        if positions
        else _from_input(base, rules, answer_waiting)
    ):
        if isinstance(entry, Unread) and entry.title:
            _tell(f"{source} {entry.line}: {entry.title!r} is not a position; skipped as a title")
            titled = True
        elif fault := _fault(entry, given_rules):
            answer_waiting()
            _tell(f"Error: {source} {entry.line}: {fault}")
            failed = True
        elif isinstance(entry, Position):
            # Only a heading below it shows that a title was not meant for a position.
            titled = titled and not entry.is_headed
            waiting.append(entry)
    answer_waiting()
    if failed or titled:
        sys.exit(1)


def _answers(
    solver: "Solver", boards: list[Board], *, every_column: bool, weak: bool, seconds: float | None
) -> Iterator[Sequence[Bounds | None]]:
    """What is proved of each board's score, or of its columns'."""
    if seconds is None and is_small(solver.rules):
        scores: Iterator[Sequence[int | None]] = (
            map(partial(solver.scores, weak=weak), boards)
            if every_column
            else zip(solver.score_each(boards, weak=weak))
        )
        yield from map(exact_columns, scores)
        return
    seconds = seconds or _SECONDS_ON_A_LARGE_BOARD
    for board in boards:
        found: Sequence[Bounds | None] = (
            solver.column_bounds(board, weak=weak, seconds=seconds)
            if every_column
            else [solver.bounds(board, weak=weak, seconds=seconds)]
        )
        yield [one and Bounds(*map(result_of, one)) for one in found] if weak else found


def _written(bounds: Bounds | None) -> str:
    """Only an exact score is a plain number."""
    if bounds is None:
        return "-"
    low, high = bounds
    return str(low) if low == high else "unknown" if low < 0 < high else f"{low}..{high}"


def _wrong_claim(
    entry: Position, columns: Sequence[Bounds | None], base: int, *, weak: bool
) -> str:
    """What is wrong with the score that came with a position, if it is proved to be wrong."""
    if (claimed := entry.score) is None:
        return ""
    best = best_of(tuple(columns))
    if best.low <= (result_of(claimed) if weak else claimed) <= best.high:
        return ""
    found = _written(best).replace("unknown", f"{best.low}..{best.high}")
    doubt = _if_moves(claimed, base, entry.game.rules) if entry.is_guess else ""
    return f"{entry.game.board} scores {found}, not {claimed}{doubt}"


def _from_arguments(
    positions: tuple[str, ...], base: int, rules: Rules
) -> Iterator[Position | Unread]:
    if len(positions) > 1 and all(_ONE_MOVE.fullmatch(text) for text in positions):
        _tell("Each argument is a position of its own; for one game, put the moves in quotes.")
    for number, text in enumerate(positions, 1):
        try:
            yield Position(number, read_position(text, base=base, rules=rules))
        except NotationError as error:
            yield Unread(number, error)


def _from_input(
    base: int, rules: Rules, before_waiting: Callable[[], None]
) -> Iterator[Position | Unread]:
    if sys.stdin is None:
        raise DropfourError("there are no positions to solve; give one, such as 4453")
    if sys.stdin.isatty():
        _tell("Type a position on each line, such as 4453. Ctrl-D ends.")
    explained = False
    lines = arriving(cast(io.BufferedReader, sys.stdin.buffer), before_waiting=before_waiting)
    for entry in read_stream(lines, base=base, rules=rules):
        if (
            not explained
            and isinstance(entry, Position)
            and entry.is_guess
            and (entry.score or 0) > 0
        ):
            _tell(
                f"line {entry.line}: a number after the moves, like this {entry.score}, is a score"
            )
            explained = True
        yield entry


def _fault(entry: Position | Unread, given_rules: Rules | None) -> str:
    if isinstance(entry, Unread):
        hint = (
            "; if yours count from 0, add --base 0" if isinstance(entry.error, ColumnZero) else ""
        )
        return f"{entry.error}{hint}"
    if given_rules not in (None, entry.game.rules):
        return f"that game was played on {entry.game.rules}, not {given_rules}; drop --rules"
    board = entry.game.board
    if board.outcome() is None:
        return ""
    if entry.game.is_grid:
        return "the game on this grid is over; take its last disc off"
    return f"move {len(board.moves)} of '{board}' ends the game; take it back"


def _if_moves(claimed: int, base: int, rules: Rules) -> str:
    could_be_moves = re.fullmatch(f"[{base}-{min(base + rules.columns - 1, 9)}]+", str(claimed))
    return f"; if {claimed} was more of the moves, join it to the rest" if could_be_moves else ""


@lru_cache(2)  # A file may name many boards, and each solver has a table.
def _solver(rules: Rules, *, book: bool, table_mb: int, threads: int) -> "Solver":
    from dropfour_bots.solver import Solver

    return Solver(rules=rules, book=book, table_mb=table_mb, threads=threads)


def _tell(sentence: str) -> None:
    click.echo(sentence, err=True)
