"""`dropfour match` beside Kaggle's `evaluate`, random against random from the empty board.

Both are games per second of wall-clock time. Ours is the whole command, with its start; Kaggle's
leaves out its import and a first game. They take turns for several rounds, and each round gives a
ratio, of which the median is reported. `--parallel` is measured with bots that think.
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

_ROUNDS = 5
_KAGGLE_GAMES = 100
_GAMES = (100, 2000, 15_000)
_THINKER = "montecarlo:playouts=100000"
_THINKERS_GAMES = 200


def measure() -> Iterator[Row]:
    rounds = [
        (_kaggle_rate(), {n: _our_rate("random", n, "--openings=empty") for n in _GAMES})
        for _ in range(_ROUNDS)
    ]
    theirs = median(kaggle for kaggle, _ in rounds)
    for games in _GAMES:
        ratio = median(ours[games] / kaggle for kaggle, ours in rounds)
        rate = median(ours[games] for _, ours in rounds)
        yield Row(
            f"`match random random`, {games:,} games, against Kaggle's `evaluate`",
            f"{ratio:.1f} times ({rate:,.0f} games/s against {theirs:.1f})",
        )
    _our_rate(_THINKER, 2)  # It may have to compile.
    one, two = (_our_rate(_THINKER, _THINKERS_GAMES, f"--parallel={n}") for n in (1, 2))
    yield Row(f"`match --parallel 2` of `{_THINKER}`, against 1", f"{two / one:.2f} times")


def _kaggle_rate() -> float:
    from kaggle_environments import evaluate

    evaluate("connectx", ["random", "random"], num_episodes=1)
    began = time.perf_counter()
    rewards = evaluate("connectx", ["random", "random"], num_episodes=_KAGGLE_GAMES)
    return len(rewards) / (time.perf_counter() - began)


def _our_rate(bot: str, games: int, *options: str) -> float:
    command = [sys.executable, "-m", "dropfour_client", "match", bot, bot, "--json"]
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        done = subprocess.run(
            [*command, f"--games={games}", *options],
            env=os.environ | {"DROPFOUR_HOME": home},
            capture_output=True,
            check=True,
        )
        seconds = time.perf_counter() - began
    endings = json.loads(done.stdout)["endings"]
    # A game cut short by a forfeit would flatter us.
    return (endings.get("four", 0) + endings.get("full", 0)) / seconds
