"""Each sparring level against the one below, from the empty board, with seats alternating.

    python -m benchmarks.sparring [GAMES [FIRST_LEVEL [LAST_LEVEL]]]

Level 0 stands for `random` and 11 for `perfect`. No clock cuts a search short.
"""

import math
import statistics
import sys
import time
from random import Random

from dropfour_bots import Bot, Turn
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import parse_spec
from dropfour_protocol import Board

SPECS = ("random", *(f"sparring:level={level}" for level in range(1, 11)), "perfect")
_AMPLE_MS = 60_000


def points(bot: Bot, opponent: Bot, seat: int, rng: Random) -> float:
    board = Board()
    while not (outcome := board.outcome()):
        seed = rng.getrandbits(32)
        turn = Turn(
            game="", board=board, time_ms=_AMPLE_MS, move_ms=_AMPLE_MS, bank_ms=0, seed=seed
        )
        board = board.drop((bot if board.to_move == seat else opponent).choose(turn))
    return 0.5 if outcome.winner is None else float(outcome.winner == seat)


def elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.inf


def main(games: int = 400, first: int = 1, last: int = 11) -> None:
    for level in range(first, last + 1):
        bot, opponent = (load_bot(parse_spec(SPECS[n])) for n in (level, level - 1))
        rng, began = Random(level), time.process_time()
        results = [points(bot, opponent, game % 2, rng) for game in range(games)]
        score, error = statistics.fmean(results), statistics.stdev(results) / math.sqrt(games)
        margin = (elo(score + 1.96 * error) - elo(score - 1.96 * error)) / 2
        print(
            f"{SPECS[level]:18} {score:6.1%} {elo(score):+5.0f} ± {margin:3.0f}"
            f"  {(time.process_time() - began) / games * 1000:5.0f} ms a game",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
