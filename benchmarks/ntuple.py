"""How many games of self-play the n-tuple network needs to beat a perfect defender.

Each seed trains a new network, which is tested every 50,000 games until it scores 90%. A test is
200 games from the empty board, in which the network moves first, one ply deep, without exploring.
A win scores 1, a draw 1/2 and a loss 0. The defender picks at random among its best-scoring moves.
When it is lost with fewer than 12 discs on the board, it picks among the moves after which perfect
play needs 12 more plies, that move included, if there are any. A result is the median over the
seeds of the first test to reach the mark. The settings were tuned on seeds 1 and 2.
"""

import math
import sys
import time
from collections.abc import Iterator
from statistics import fmean, median

from benchmarks import Row
from dropfour_bots.engine.ntuple.learning import learn_from_game
from dropfour_bots.engine.ntuple.method import REVIEWED, THILL, Method
from dropfour_bots.engine.ntuple.network import Network
from dropfour_bots.solver import Solver
from dropfour_client.lab.training.defender import (
    GAMES_BETWEEN_TESTS,
    TEST_GAMES,
    Opponent,
    perfect_defender,
    play_test,
)

SEEDS = (101, 102, 103)
MOST_GAMES = 500_000
MARKS = (0.8, 0.9)
METHODS = {"Thill's recipe": THILL, "the method of `dropfour train`": REVIEWED}


def measure() -> Iterator[Row]:
    defender = perfect_defender(Solver())
    for name, method in METHODS.items():
        learn_from_game(Network.untrained(0), method)  # Compiles.
        curves = [_curve(seed, method, defender, until=max(MARKS)) for seed in SEEDS]
        for mark in MARKS:
            games, seconds = zip(*(_first_to_reach(mark, curve) for curve in curves), strict=True)
            each = "; ".join(map(_describe, games))
            yield Row(
                f"ntuple, {name}: games to score {mark:.0%}",
                f"{_describe(median(games))} (seeds: {each}), {median(seconds):.0f} CPU-seconds",
            )


Curve = list[tuple[int, float, float]]


def _curve(seed: int, method: Method, defender: Opponent, *, until: float) -> Curve:
    """The games, the CPU-seconds of training and the score at each test."""
    network, seconds, score, curve = Network.untrained(seed), 0.0, 0.0, []
    while score < until and network.games < MOST_GAMES:
        started = time.process_time()
        for _ in range(GAMES_BETWEEN_TESTS):
            learn_from_game(network, method)
        seconds += time.process_time() - started
        score = fmean(play_test(network.choose, defender, game) for game in range(TEST_GAMES))
        curve.append((network.games, seconds, score))
        print(f"seed {seed}: {score:.1%} after {network.games:,} games", file=sys.stderr)
    return curve


def _first_to_reach(mark: float, curve: Curve) -> tuple[float, float]:
    reached = ((games, seconds) for games, seconds, score in curve if score >= mark)
    return next(reached, (math.inf, math.inf))


def _describe(games: float) -> str:
    return f"over {MOST_GAMES:,}" if math.isinf(games) else f"{games:,}"
