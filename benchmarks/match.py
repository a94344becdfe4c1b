"""`dropfour match` beside Kaggle's `evaluate`, random against random from the empty board.

Both are games per second of wall-clock time. Ours is the whole command, with the start and the end
of its server and bots; Kaggle's leaves out its import and a first game. The three take turns for
several rounds, and each round gives a ratio, of which the median is reported.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from statistics import median

from benchmarks import Row

_ROUNDS = 3
_KAGGLE_GAMES = 100
_GAMES_BY_PARALLEL = {1: 2000, 64: 15_000}


def measure() -> Iterator[Row]:
    rounds = [
        (_kaggle_rate(), {n: _our_rate(n, games) for n, games in _GAMES_BY_PARALLEL.items()})
        for _ in range(_ROUNDS)
    ]
    theirs = median(kaggle for kaggle, _ in rounds)
    for parallel in _GAMES_BY_PARALLEL:
        ratio = median(ours[parallel] / kaggle for kaggle, ours in rounds)
        rate = median(ours[parallel] for _, ours in rounds)
        yield Row(
            f"`match --parallel {parallel}`, against Kaggle's `evaluate`",
            f"{ratio:.1f} times ({rate:,.0f} games/s against {theirs:.1f})",
        )


def _kaggle_rate() -> float:
    from kaggle_environments import evaluate

    evaluate("connectx", ["random", "random"], num_episodes=1)
    began = time.perf_counter()
    rewards = evaluate("connectx", ["random", "random"], num_episodes=_KAGGLE_GAMES)
    return len(rewards) / (time.perf_counter() - began)


def _our_rate(parallel: int, games: int) -> float:
    command = [sys.executable, "-m", "dropfour_client", "match", "random", "random", "--json"]
    command += [f"--games={games}", f"--parallel={parallel}", "--openings=empty"]
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        done = subprocess.run(
            command, env=os.environ | {"DROPFOUR_HOME": home}, capture_output=True, check=True
        )
        seconds = time.perf_counter() - began
    endings = json.loads(done.stdout)["endings"]
    # A game cut short by a forfeit would flatter us.
    return (endings.get("four", 0) + endings.get("full", 0)) / seconds
