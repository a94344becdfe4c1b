"""What vector instructions gain: the same kernels, compiled for older levels of x86-64.

Each level that this processor can run gets a process and a cache of its own. The work is
`montecarlo`'s 5,000,000 playouts, and solving three random positions of six discs with no book.
Each is timed in CPU-seconds, as the best of five. The base has SSE4.2, which Numba is told not to
use for the playouts' loop; the solver's lanes are always vectors, there of two words.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from random import Random
from timeit import repeat

from llvmlite.binding import get_host_cpu_features

from benchmarks import Row
from dropfour_protocol import Board

_BASE = {"NUMBA_CPU_NAME": "x86-64-v2", "NUMBA_LOOP_VECTORIZE": "0"}
_LEVELS = {"AVX2": ("avx2", "x86-64-v3"), "AVX-512": ("avx512vl", "x86-64-v4")}


def measure() -> Iterator[Row]:
    features = get_host_cpu_features()
    levels = {name: cpu for name, (feature, cpu) in _LEVELS.items() if features.get(feature)}
    base = _seconds_under(_BASE) if levels else {}
    for name, cpu in levels.items():
        for work, seconds in _seconds_under({"NUMBA_CPU_NAME": cpu}).items():
            yield Row(f"{work} with {name}, against SSE4.2", f"{base[work] / seconds:.1f} times")


def _seconds_under(variables: dict[str, str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | variables | {"NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": cache}
        command = [sys.executable, "-m", "benchmarks.vectors"]
        return json.loads(subprocess.check_output(command, env=environment))


def _seconds() -> dict[str, float]:
    from dropfour_bots.players.montecarlo import MonteCarloBot
    from dropfour_bots.solver import Solver
    from dropfour_bots.thinking import make_turn

    rng, solver, bot = Random(1), Solver(book=False), MonteCarloBot(playouts=5_000_000)
    boards = [Board.after(rng.choices(range(7), k=6)) for _ in range(3)]
    work = {
        "`montecarlo`": lambda: bot.choose(make_turn(Board(), move_ms=60_000)),
        "The solver": lambda: list(solver.score_each(boards)),
    }
    return {
        name: min(repeat(call, solver.clear, time.process_time, repeat=5, number=1))
        for name, call in work.items()
    }


if __name__ == "__main__":
    print(json.dumps(_seconds()))
