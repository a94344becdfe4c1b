"""How many of a player's losses the coach explains.

    python -m benchmarks.coach [GAMES [FIRST_SEED]]

Sparring levels 1 to 7 stand for people. Each plays a level one to three above its own, from the
empty board, with seats alternating, and the games that it loses are reviewed.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import median

from dropfour_bots import Turn
from dropfour_bots.analysis.moments import depth_of
from dropfour_bots.analysis.values import Values
from dropfour_bots.players.sparring import SparringBot
from dropfour_bots.solver import Solver
from dropfour_protocol import Board

_AMPLE_MS = 60_000
_LOSERS_LEVELS = 7
# A far threat says only how the best line ends, so it is not counted as a cause.
_NO_REASON = ("none", "far_threat")


def losses(first_seed: int) -> Iterator[tuple[int, Board]]:
    """The loser's level, and the finished game."""
    for seed in count(first_seed):
        rng, level, seat = Random(seed), 1 + seed % _LOSERS_LEVELS, seed % 2
        loser, winner = SparringBot(level=level), SparringBot(level=level + rng.randint(1, 3))
        board = Board()
        while not (outcome := board.outcome()):
            dice = rng.getrandbits(32)
            turn = Turn(
                game="", board=board, time_ms=_AMPLE_MS, move_ms=_AMPLE_MS, bank_ms=0, seed=dice
            )
            board = board.drop((loser if board.to_move == seat else winner).choose(turn))
        if outcome.winner == 1 - seat:
            yield level, board


def main(games: int = 200, first_seed: int = 0) -> None:
    values = Values(Solver())
    kinds: Counter[str] = Counter()
    depths: defaultdict[int, list[int]] = defaultdict(list)
    explained, with_task = 0, 0
    for level, board in islice(losses(first_seed), games):
        analysis = values.analyse(board, review=True)
        if (lesson := analysis.lessons[board.to_move]) is None:
            continue
        if (cause := analysis.played[lesson.ply].cause) and cause.kind not in _NO_REASON:
            explained, with_task = explained + 1, with_task + bool(lesson.task)
            depths[level].append(depth_of(cause))
        if lesson.deciding is not None:
            cause = analysis.played[lesson.deciding].cause
            kinds[cause.kind if cause else "none"] += 1
    caused = sum(number for kind, number in kinds.items() if kind not in _NO_REASON)
    print(f"Games with an explained moment: {explained} of {games}; {with_task} had a better move")
    print(f"Deciding mistakes with a cause: {caused} of {kinds.total()}")
    print("  " + ", ".join(f"{kind} {number}" for kind, number in kinds.most_common()))
    print("The moment's median depth in moves, by the loser's level:")
    print("  " + ", ".join(f"{level}: {median(depths[level]):g}" for level in sorted(depths)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
