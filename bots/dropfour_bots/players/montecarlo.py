from functools import partial
from time import perf_counter_ns
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine import for_rules
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.threads import Threads, Worker
from dropfour_bots.engine.wide import discs_of, words_for
from dropfour_bots.options import require_between
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

_MOST_PLAYOUTS = 10**12
_SMALLEST_BATCH = 1000
_LARGEST_BATCH = 250_000
# A batch is this share of the games so far, so it takes this share of the time so far.
_BATCH_SHARE = 0.25
_LEAST_SHARE = 10_000


class MonteCarloBot(Bot):
    """Play random games, group them by first move, and take the move with the highest total."""

    def __init__(
        self, rules: Rules = STANDARD, /, *, playouts: int = 1000, threads: int = 1
    ) -> None:
        require_between("montecarlo's playouts", playouts, 1, _MOST_PLAYOUTS)
        self._threads = Threads("montecarlo's threads", threads)
        self._shares = self._threads.shares(playouts, least=_LEAST_SHARE // words_for(rules) ** 2)
        totals_by_first_move(Board(rules=rules), 1, 0, 0, np.zeros(1, np.int64))

    def choose(self, turn: Turn) -> int:
        deadline, board = deadline_after(turn.time_ms), turn.board

        def play(games: int, seed: int, worker: Worker) -> tuple[dict[int, int], int]:
            return totals_by_first_move(board, games, seed, deadline, worker.stop_flag)

        jobs = [partial(play, share, turn.rng.getrandbits(64)) for share in self._shares]
        parts = list(self._threads.run(jobs, deadline=deadline, watch=False))
        turn.report(work=sum(played for _, played in parts))
        totals = {c: sum(part[c] for part, _ in parts) for c in board.open_columns}
        best = max(totals.values())
        return turn.rng.choice([column for column, total in totals.items() if total == best])


def totals_by_first_move(
    board: Board, games: int, seed: int, deadline: int, stop_flag: NDArray[np.int64]
) -> tuple[dict[int, int], int]:
    """Each column's wins less losses, and how many of the games there was time for."""
    started = perf_counter_ns()
    generator = np.random.default_rng(seed)
    playouts = for_rules(board.rules, "playouts")
    lanes = playouts.new_lanes(generator)
    # The first batch is played whatever the clock says. More words mean longer, slower games.
    smallest_batch = _SMALLEST_BATCH // words_for(board.rules) ** 2
    children = {column: board.drop(column) for column in board.open_columns}
    evenly = [1 / len(children)] * len(children)
    totals = dict.fromkeys(children, 0)
    played = 0
    while played < games:
        # Sizes never depend on the clock, so a seed gives the same games on any machine.
        batch = min(max(int(played * _BATCH_SHARE), smallest_batch), _LARGEST_BATCH)
        batch = min(batch, games - played)
        if played and started + (perf_counter_ns() - started) * (1 + batch / played) > deadline:
            break
        shares = generator.multinomial(batch, evenly).tolist()
        for (column, child), share in zip(children.items(), shares, strict=True):
            if stop_flag[0]:
                return totals, played
            totals[column] += _total_for_last_mover(playouts, lanes, child, share)
        played += batch
    return totals, played


def _total_for_last_mover(playouts: Any, lanes: NDArray[np.int64], board: Board, games: int) -> int:
    if outcome := board.outcome():
        return 0 if outcome.winner is None else games
    return -int(playouts.play_out(lanes, *discs_of(board), games))
