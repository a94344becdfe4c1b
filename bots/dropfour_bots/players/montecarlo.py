from operator import add
from threading import Lock
from time import perf_counter_ns
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine import for_rules
from dropfour_bots.engine.threads import Threads, Worker
from dropfour_bots.engine.wide import discs_of, words_for
from dropfour_bots.options import require_between
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

_MOST_PLAYOUTS = 10**12
_SMALLEST_BATCH = 1000
_LARGEST_BATCH = 250_000
# On one thread, a batch is this share of the games so far, and so of the time so far.
_BATCH_SHARE = 0.25
# Fewer games than this many of the smallest batches would not pay for a second thread.
_BATCHES_FOR_THREADS = 20

Row = tuple[int, int, int, int]  # A column, and its wins, losses and ties in one batch.


class MonteCarloBot(Bot):
    """Play random games, group them by first move, and take the move with the highest total."""

    def __init__(
        self, rules: Rules = STANDARD, /, *, playouts: int = 1000, threads: int = 1
    ) -> None:
        self._playouts = require_between("montecarlo's playouts", playouts, 1, _MOST_PLAYOUTS)
        self._threads = Threads("montecarlo's threads", threads)
        results_by_first_move(Board(rules=rules), 1, 0, 0, self._threads)

    def choose(self, turn: Turn) -> int:
        deadline, seed = self._threads.deadline_within(turn.time_ms), turn.rng.getrandbits(64)
        results = results_by_first_move(turn.board, self._playouts, seed, deadline, self._threads)
        totals = {column: wins - losses for column, (wins, losses, _) in results.items()}
        best = max(totals.values())
        column = turn.rng.choice([column for column, total in totals.items() if total == best])
        wins, losses, ties = results[column]
        turn.report(
            work=sum(map(sum, results.values())),
            score=best,
            columns=totals,
            labels={column: "-".join(map(str, counts)) for column, counts in results.items()},
            text=f"Of its random games, {wins:,} were won, {losses:,} lost and {ties:,} tied.",
        )
        return column


def results_by_first_move(
    board: Board, games: int, seed: int, deadline: int, threads: Threads
) -> dict[int, list[int]]:
    """Each column's wins, losses and ties, in as many of the games as there is time for.

    Each thread takes the next batch when it is free, so a slow core holds up no other.
    """
    generator, playouts = np.random.default_rng(seed), for_rules(board.rules, "playouts")
    # The first batch is played whatever the clock says. More words mean longer, slower games.
    smallest = _SMALLEST_BATCH // words_for(board.rules)
    count = threads.count if games >= _BATCHES_FOR_THREADS * smallest else 1
    children = {column: board.drop(column) for column in board.open_columns}
    evenly = [1 / len(children)] * len(children)
    taking, started, taken, played = Lock(), perf_counter_ns(), 0, 0

    def next_batch() -> int:
        """Only a clock that is running out changes a size, so a seed repeats at any speed."""
        now, left = perf_counter_ns(), games - taken
        time_for = played * (deadline - now) // (now - started + 1) // count if played else games
        if count == 1:
            batch = min(max(int(taken * _BATCH_SHARE), smallest), _LARGEST_BATCH, left)
            return batch if batch <= time_for else 0
        # Batches shrink towards the end of the games or the time, so that threads end together.
        most = min(max(left // (count + 1), 8 * smallest), _LARGEST_BATCH, time_for // 2)
        return (
            min(max(min(2 * taken // count, most), smallest), left) if time_for >= smallest else 0
        )

    def play(worker: Worker) -> list[Row]:
        nonlocal taken, played
        rows, batch = list[Row](), 0
        while True:
            with taking:
                played += batch
                if not (batch := next_batch()):
                    return rows
                # Dice of its own make a batch the same games, whichever thread takes it.
                if count > 1 or not taken:
                    lanes = playouts.new_lanes(generator)
                shares = generator.multinomial(batch, evenly).tolist()
                taken += batch
            for (column, child), share in zip(children.items(), shares, strict=True):
                if worker.stop_flag[0]:
                    return rows
                rows.append((column, *_results_for_last_mover(playouts, lanes, child, share)))

    results = {column: [0, 0, 0] for column in children}
    for rows in threads.run([play] * count, deadline=deadline, watch=False):
        for column, *counts in rows:
            results[column] = list(map(add, results[column], counts))
    return results


def _results_for_last_mover(
    playouts: Any, lanes: NDArray[np.int64], board: Board, games: int
) -> tuple[int, int, int]:
    if outcome := board.outcome():
        return (0, 0, games) if outcome.winner is None else (games, 0, 0)
    losses, wins = playouts.play_out(lanes, *discs_of(board), games)
    return wins, losses, games - wins - losses
