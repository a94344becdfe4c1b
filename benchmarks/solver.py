"""The solver beside BitBully's `mtdf`, on Pascal Pons's six sets of positions.

One thread and no book. For each position in turn, each solver's table is cleared, untimed, and then
one call through its Python API is timed. A row gives the ratio of the total times. Both must
give the known score. Ours has its default table; BitBully's size is fixed.

The `score_each` rows clear each table once, and then time the whole set: our one call, against
BitBully's `mtdf` in a loop. Quick sets are repeated for two seconds, and the medians are compared.

Two threads are set against one by the wall clock, taking turns: on each position of begin-hard,
with the table cleared; and as the whole command `solve --no-book`, on one file of all six sets.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import bitbully

from benchmarks import Row
from benchmarks.position_sets import SETS, Positions, load
from dropfour_bots import Solver
from dropfour_protocol import Board


def measure() -> Iterator[Row]:
    ours, peer = Solver(book=False), bitbully.BitBully(opening_book=None)
    sets = dict(map(load, SETS))
    for name, positions in sets.items():
        yield Row(f"`score` against BitBully, {name}", _one_by_one(ours, peer, positions))
        yield Row(f"`score_each` against BitBully, {name}", _in_one_call(ours, peer, positions))
    yield _empty_board(ours)
    yield from thread_rows(list(sets.values()))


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


def _empty_board(ours: Solver) -> Row:
    seconds = []
    for weak in False, True:
        ours.clear()
        seconds.append(_time(partial(ours.score, Board(), weak=weak), 1))
    return Row("The empty board", "{:.2f} s, and {:.2f} s for the result alone".format(*seconds))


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
