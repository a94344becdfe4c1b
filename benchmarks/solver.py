"""The solver beside BitBully's `mtdf`, on Pascal Pons's six sets of positions.

One thread and no book. For each position in turn, each solver's table is cleared, untimed, and then
one call through its Python API is timed. A row gives the ratio of the total times. Both must
give the known score. Ours has its default table; BitBully's size is fixed.

The `score_each` rows clear each table once, and then time the whole set: our one call, against
BitBully's `mtdf` in a loop. Quick sets are repeated for two seconds, and the medians are compared.

Two threads are set against one by the wall clock, taking turns: on each position of begin-hard,
with the table cleared; and as the whole command `solve --no-book`, on one file of all six sets.

The sets are read from the folder that DROPFOUR_POSITIONS names: `end-easy.txt` and so on, with
lines `MOVES SCORE`. Without it, or where one is missing, positions of the same kind are generated
from random games, and the row says so.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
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


Positions = list[tuple[Board, int]]


def measure() -> Iterator[Row]:
    ours, peer = Solver(book=False), bitbully.BitBully(opening_book=None)
    sets = dict(map(load, SETS))
    for name, positions in sets.items():
        yield Row(f"`score` against BitBully, {name}", _one_by_one(ours, peer, positions))
        yield Row(f"`score_each` against BitBully, {name}", _in_one_call(ours, peer, positions))
    yield from thread_rows(list(sets.values()))


def load(kind: PositionSet) -> tuple[str, Positions]:
    file = Path(_FOLDER, f"{kind.name}.txt")
    is_given = bool(_FOLDER) and file.exists()
    positions = list(islice(_read(file) if is_given else _generate(kind), kind.size))
    return f"{kind.name} ({len(positions)} {'' if is_given else 'generated '}positions)", positions


def _one_by_one(ours: Solver, peer: bitbully.BitBully, positions: Positions) -> str:
    our_seconds = peer_seconds = 0.0
    for board, score in positions:
        peer_board = bitbully.Board(list(board.moves))
        peer.reset_transposition_table()
        peer_seconds += _time(partial(peer.mtdf, peer_board), score)
        ours.clear()
        our_seconds += _time(partial(ours.score, board), score)
    return _compared(our_seconds, peer_seconds, len(positions))


def _in_one_call(ours: Solver, peer: bitbully.BitBully, positions: Positions) -> str:
    boards, scores = map(list, zip(*positions, strict=True))
    peer_boards = [bitbully.Board(list(board.moves)) for board in boards]
    rounds, until = [], time.perf_counter() + 2
    while time.perf_counter() < until:
        peer.reset_transposition_table()
        peer_seconds = _time(lambda: list(map(peer.mtdf, peer_boards)), scores)
        ours.clear()
        rounds.append((_time(lambda: list(ours.score_each(boards)), scores), peer_seconds))
    return _compared(*map(median, zip(*rounds, strict=True)), len(positions))


def _compared(our_seconds: float, peer_seconds: float, count: int) -> str:
    ours, theirs = our_seconds * 1000 / count, peer_seconds * 1000 / count
    return f"{theirs / ours:.1f} times ({ours:.4f} ms against {theirs:.4f} ms)"


def thread_rows(sets: list[Positions]) -> Iterator[Row]:
    seconds = {Solver(book=False, threads=threads): 0.0 for threads in (1, 2)}
    for board, score in sets[-1]:
        for solver in seconds:
            solver.clear()
            began = time.perf_counter()
            _time(partial(solver.score, board), score)
            seconds[solver] += time.perf_counter() - began
    yield _thread_row("One hard position", *(total / len(sets[-1]) for total in seconds.values()))

    lines = "".join(f"{board} {score}\n" for positions in sets for board, score in positions)
    rounds = [[_time_command(lines, threads) for threads in (1, 2)] for _ in range(3)]
    yield _thread_row("A file of positions", *map(median, zip(*rounds, strict=True)))


def _thread_row(subject: str, one: float, two: float) -> Row:
    result = f"{one / two:.2f} times ({two:.2f} s against {one:.2f} s)"
    return Row(f"{subject}, two threads against one", result)


def _time_command(lines: str, threads: int) -> float:
    command = [sys.executable, "-m", "dropfour_client", "solve", "--no-book"]
    began = time.perf_counter()
    done = subprocess.run(
        [*command, f"--threads={threads}"], input=lines, text=True, capture_output=True, check=True
    )
    if done.stdout != lines:
        raise AssertionError(f"with {threads} threads, `solve` gave other scores")
    return time.perf_counter() - began


def _time(solve: Callable[[], object], expected: object) -> float:
    """The lesser of CPU time, which is slow to read, and real time, which counts other programs."""
    cpu_began, began = time.process_time(), time.perf_counter()
    score = solve()
    seconds = min(time.perf_counter() - began, time.process_time() - cpu_began)
    if score != expected:
        raise AssertionError(f"{solve} gave {score}, not {expected}")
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
