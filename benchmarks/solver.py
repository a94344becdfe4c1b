"""The solver beside BitBully's `mtdf`, on Pascal Pons's six sets of positions.

One thread and no book. For each position in turn, each solver's table is cleared, untimed, and then
one call through its Python API is timed. A row gives the ratio of the total times. Both must
give the known score. Ours has its default table; BitBully's size is fixed.

The sets are read from the folder that DROPFOUR_POSITIONS names: `end-easy.txt` and so on, with
lines `MOVES SCORE`. Without it, or where one is missing, positions of the same kind are generated
from random games, and the row says so.
"""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import bitbully

from benchmarks import Row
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


def measure() -> Iterator[Row]:
    ours, peer = Solver(book=False), bitbully.BitBully(opening_book=None)
    for kind in SETS:
        file = Path(_FOLDER, f"{kind.name}.txt")
        is_given = bool(_FOLDER) and file.exists()
        positions = list(islice(_read(file) if is_given else _generate(kind), kind.size))
        our_seconds = peer_seconds = 0.0
        for board, score in positions:
            peer_board = bitbully.Board(list(board.moves))
            peer.reset_transposition_table()
            peer_seconds += _time(partial(peer.mtdf, peer_board), board, score)
            ours.clear()
            our_seconds += _time(partial(ours.score, board), board, score)
        ratio, each = peer_seconds / our_seconds, 1000 / len(positions)
        source = f"{len(positions)} {'' if is_given else 'generated '}positions"
        yield Row(
            f"Solver against BitBully, {kind.name} ({source})",
            f"{ratio:.1f} times ({our_seconds * each:.3f} ms against {peer_seconds * each:.3f} ms)",
        )


def _time(solve: Callable[[], int], board: Board, expected: int) -> float:
    """The lesser of CPU time, which is slow to read, and real time, which counts other programs."""
    cpu_began, began = time.process_time(), time.perf_counter()
    score = solve()
    seconds = min(time.perf_counter() - began, time.process_time() - cpu_began)
    if score != expected:
        raise AssertionError(f"{solve} scored {board} as {score}, not {expected}")
    return seconds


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
