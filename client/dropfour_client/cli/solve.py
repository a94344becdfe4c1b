import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, cast

import click

from dropfour_client.formats.lines import arriving
from dropfour_client.formats.positions import Position, Unread, read_position, read_stream
from dropfour_protocol import DropfourError, NotationError, RulesError
from dropfour_protocol.notation import ColumnZero

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

_ONE_MOVE = re.compile(r",*(\w|[a-g][1-6]|[0-9]+\.),*", re.IGNORECASE)
_EXAMPLES = """\b
Examples:
  dropfour solve 4453 "4 4 5" ddec "d1 d2 c1"
  dropfour solve --all -          (- is the empty board)
  dropfour solve --threads 4 < positions.txt
"""


@click.command(epilog=_EXAMPLES)
@click.argument("positions", metavar="[MOVES]...", nargs=-1)
@click.option("--all", "every_column", is_flag=True, help="Score each column; - for a full one.")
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
    no_book: bool,
    base: int,
    table_mb: int,
    threads: int,
) -> None:
    """Score positions exactly, and print a line `MOVES SCORE` for each.

    Each argument is a position: moves, a link, a drawn grid or Kaggle's cells. With none, they come
    from standard input, where a line may end in a score, which is checked. A score is for the side
    to move: 0 is a draw, a win is 22 less the winner's discs at the end, and a loss is the
    negative.
    """
    solver = partial(_solver, book=not no_book, table_mb=table_mb, threads=threads)
    waiting: list[Position] = []

    def answer_waiting() -> None:
        """Positions that arrive together are solved together, so that threads can share them."""
        if not waiting:
            return
        boards = [entry.game.board for entry in waiting]
        answers: Iterator[Sequence[int | None]] = (
            map(solver().scores, boards) if every_column else zip(solver().score_each(boards))
        )
        for entry, board, scores in zip(waiting, boards, answers, strict=True):
            print(str(board) or "-", *("-" if s is None else s for s in scores), flush=True)
            if entry.score not in (None, score := max(s for s in scores if s is not None)):
                doubt = _if_moves(entry.score, base) if entry.is_guess else ""
                _tell(f"{source} {entry.line}: {board} scores {score}, not {entry.score}{doubt}")
        waiting.clear()

    source, failed, titled = "argument" if positions else "line", False, False
    for entry in (
        _from_arguments(positions, base) if positions else _from_input(base, answer_waiting)
    ):
        if isinstance(entry, Unread) and entry.title:
            _tell(f"{source} {entry.line}: {entry.title!r} is not a position; skipped as a title")
            titled = True
        elif fault := _fault(entry):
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


def _from_arguments(positions: tuple[str, ...], base: int) -> Iterator[Position | Unread]:
    if len(positions) > 1 and all(_ONE_MOVE.fullmatch(text) for text in positions):
        _tell("Each argument is a position of its own; for one game, put the moves in quotes.")
    for number, text in enumerate(positions, 1):
        try:
            yield Position(number, read_position(text, base=base))
        except NotationError as error:
            yield Unread(number, error)


def _from_input(base: int, before_waiting: Callable[[], None]) -> Iterator[Position | Unread]:
    if sys.stdin is None:
        raise DropfourError("there are no positions to solve; give one, such as 4453")
    if sys.stdin.isatty():
        _tell("Type a position on each line, such as 4453. Ctrl-D ends.")
    explained = False
    lines = arriving(cast(io.BufferedReader, sys.stdin.buffer), before_waiting=before_waiting)
    for entry in read_stream(lines, base=base):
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


def _fault(entry: Position | Unread) -> str:
    if isinstance(entry, Unread):
        hint = (
            "; if yours count from 0, add --base 0" if isinstance(entry.error, ColumnZero) else ""
        )
        return f"{entry.error}{hint}"
    try:
        entry.game.rules.require_standard("the solver knows")
    except RulesError as error:
        return str(error)
    board = entry.game.board
    if board.outcome() is None:
        return ""
    if entry.game.is_grid:
        return "the game on this grid is over; take its last disc off"
    return f"move {len(board.moves)} of '{board}' ends the game; take it back"


def _if_moves(claimed: int | None, base: int) -> str:
    could_be_moves = re.fullmatch(f"[{base}-{base + 6}]+", str(claimed))
    return f"; if {claimed} was more of the moves, join it to the rest" if could_be_moves else ""


@cache
def _solver(*, book: bool, table_mb: int, threads: int) -> "Solver":
    from dropfour_bots.solver import Solver

    return Solver(book=book, table_mb=table_mb, threads=threads)


def _tell(sentence: str) -> None:
    click.echo(sentence, err=True)
