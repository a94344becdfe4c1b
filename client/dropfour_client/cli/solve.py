import io
import re
import sys
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, cast

import click

from dropfour_client.formats.position_lines import LONGEST_LINE, read_lines, split_score
from dropfour_protocol import Board, DropfourError, NotationError, parse_moves
from dropfour_protocol.notation import ColumnZero

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

_EXAMPLES = """\b
Examples:
  dropfour solve 4453 "4 4 5" ddec
  dropfour solve --all -          (- is the empty board)
  dropfour solve < positions.txt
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
def command(
    positions: tuple[str, ...], every_column: bool, no_book: bool, base: int, table_mb: int
) -> None:
    """Score positions exactly, and print a line `MOVES SCORE` for each.

    Each argument is a position. With none, each line of standard input is, and it may end in a
    score, which is checked. A score is for the side to move: 0 is a draw, a win is 22 less the
    winner's discs at the end, and a loss is the negative.
    """
    failed = False
    for place, text, claimed in _from_arguments(positions) if positions else _from_input():
        try:
            board = _read_position(text, base)
            solver = _solver(book=not no_book, table_mb=table_mb)
        except NotationError as error:
            _tell(f"Error: {place}: {error}")
            failed = True
            continue
        scores = solver.scores(board) if every_column else [solver.score(board)]
        print(str(board) or "-", *("-" if s is None else s for s in scores), flush=True)
        if claimed is not None and claimed != (score := max(s for s in scores if s is not None)):
            _tell(f"{place}: {board} scores {score}, not {claimed}{_if_moves(claimed, base)}")
    if failed:
        sys.exit(1)


def _from_arguments(positions: tuple[str, ...]) -> Iterator[tuple[str, str, int | None]]:
    if len(positions) > 1 and all(len(text.strip(",")) == 1 for text in positions):
        _tell("Each argument is a position of its own; for one game, put the moves in quotes.")
    for number, text in enumerate(positions, 1):
        yield f"argument {number}", text, None


def _from_input() -> Iterator[tuple[str, str, int | None]]:
    if sys.stdin is None:
        raise DropfourError("there are no positions to solve; give one, such as 4453")
    if sys.stdin.isatty():
        _tell("Type a position on each line, such as 4453. Ctrl-D ends.")
    explained = False
    for number, line in read_lines(cast(io.BufferedReader, sys.stdin.buffer)):
        text, claimed = (line, None) if len(line) > LONGEST_LINE else split_score(line)
        if claimed is not None and claimed > 0 and not explained:
            _tell(f"line {number}: a number after the moves, like this {claimed}, is a score")
            explained = True
        yield f"line {number}", text, claimed


def _read_position(text: str, base: int) -> Board:
    if len(text) > LONGEST_LINE:
        raise NotationError(f"it has over {LONGEST_LINE} characters; give one position at a time")
    try:
        board = parse_moves(text, base=base)
    except ColumnZero as error:
        raise NotationError(f"{error}; if yours count from 0, add --base 0") from None
    if board.outcome() is not None:
        raise NotationError(f"move {len(board.moves)} of '{board}' ends the game; take it back")
    return board


def _if_moves(claimed: int, base: int) -> str:
    could_be_moves = re.fullmatch(f"[{base}-{base + 6}]+", str(claimed))
    return f"; if {claimed} was more of the moves, join it to the rest" if could_be_moves else ""


@cache
def _solver(*, book: bool, table_mb: int) -> "Solver":
    from dropfour_bots.solver import Solver

    return Solver(book=book, table_mb=table_mb)


def _tell(sentence: str) -> None:
    click.echo(sentence, err=True)
