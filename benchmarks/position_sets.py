"""Pascal Pons's six sets of positions, with their exact scores.

The sets are read from the folder that DROPFOUR_POSITIONS names: `end-easy.txt` and so on, with
lines `MOVES SCORE`. Without it, or where one is missing, positions of the same kind are generated
from random games, and the row says so.
"""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from dropfour_bots import Solver
from dropfour_protocol import Board, parse_moves
from dropfour_protocol.board import CELLS

_FOLDER = os.environ.get("DROPFOUR_POSITIONS", "")


class PositionSet(NamedTuple):
    name: str
    discs: range
    plies_left: range
    size: int = 200


SETS = (
    PositionSet("end-easy", range(29, 42), range(14)),
    PositionSet("middle-easy", range(15, 29), range(14)),
    PositionSet("middle-medium", range(15, 29), range(14, 28)),
    PositionSet("begin-easy", range(4, 15), range(14)),
    PositionSet("begin-medium", range(4, 15), range(14, 28)),
    PositionSet("begin-hard", range(4, 15), range(28, CELLS), size=20),
)


Positions = list[tuple[Board, int]]


def load(kind: PositionSet) -> tuple[str, Positions]:
    file = Path(_FOLDER, f"{kind.name}.txt")
    is_given = bool(_FOLDER) and file.exists()
    positions = list(islice(_read(file) if is_given else _generate(kind), kind.size))
    return f"{kind.name} ({len(positions)} {'' if is_given else 'generated '}positions)", positions


def _read(file: Path) -> Iterator[tuple[Board, int]]:
    for moves, score in map(str.split, file.read_text().strip().splitlines()):
        yield parse_moves(moves), int(score)


def _generate(kind: PositionSet) -> Iterator[tuple[Board, int]]:
    """Random games in which nobody is ever left a win at once."""
    rng, solver = Random(kind.name), Solver()
    while True:
        board, discs = Board(), rng.choice(kind.discs)
        while len(board.moves) < discs and (choices := _quiet_moves(board)):
            board = rng.choice(choices)
        if len(board.moves) == discs:
            score = solver.score(board)
            if min(CELLS + 2 - 2 * abs(score), CELLS) - discs in kind.plies_left:
                yield board, score


def _quiet_moves(board: Board) -> list[Board]:
    boards = map(board.drop, board.open_columns)
    return [b for b in boards if b.outcome() is None and not b.winning_columns(b.to_move)]
