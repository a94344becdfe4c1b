from functools import partial
from random import Random
from typing import Any

import numpy as np

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine import for_rules
from dropfour_bots.engine.dice import new_dice
from dropfour_bots.engine.threads import Threads, Worker
from dropfour_bots.engine.uct import DRAWN, LOST, ROOT, UNPROVEN, WON, Tree, clear, new_tree
from dropfour_bots.engine.wide import discs_of, words_for
from dropfour_bots.options import require_between
from dropfour_bots.players.dumb import urgent_columns
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

_MOST_SIMULATIONS = 2_000_000_000  # Visits are counted in 32 bits.
_MOST_NODES = 3_000_000  # 84 MB
# One thread does this many first. They give the root its children.
_SIMULATIONS_BEFORE_THREADS = 64
# A search within either limit is over before anyone could want to interrupt it.
_SHORT_SEARCH_MS = 100
_SHORT_SEARCH_SIMULATIONS = 100_000
_PROOFS = {WON: "proven win", DRAWN: "proven draw", LOST: "proven loss"}


class MctsBot(Bot):
    """Spend random games on the lines that look best for each side in turn."""

    def __init__(
        self, rules: Rules = STANDARD, /, *, simulations: int = _MOST_SIMULATIONS, threads: int = 1
    ) -> None:
        self._simulations = require_between("mcts's simulations", simulations, 1, _MOST_SIMULATIONS)
        self._threads = Threads("mcts's threads", threads)
        self._may_be_long = simulations * words_for(rules) ** 2 > _SHORT_SEARCH_SIMULATIONS
        self._tree = new_tree(_MOST_NODES)
        self._grow = for_rules(rules, "uct").grow
        if self._threads.count > 1:
            self._shared = for_rules(rules, "shared_uct")
            self._is_taken = np.zeros(_MOST_NODES, np.bool_)
        self._search(Board(rules=rules), Random(0), deadline=0, watch=False)

    def choose(self, turn: Turn) -> int:
        deadline, board = self._threads.deadline_within(turn.time_ms), turn.board
        if forced := _forced_columns(board):
            turn.report(work=0, text="The move is forced, so there was no search.")
            return turn.rng.choice(forced)
        watch = self._may_be_long and turn.time_ms > _SHORT_SEARCH_MS
        self._search(board, turn.rng, deadline=deadline, watch=watch)
        column = best_column(self._tree)
        _report(turn, self._tree, column)
        return column

    def ranked(self, board: Board, rng: Random, milliseconds: float) -> list[int]:
        """The open columns: its choice, then the most tried, then those that lose at once."""
        if not (columns := _forced_columns(board)):
            deadline = self._threads.deadline_within(milliseconds)
            watch = self._may_be_long and milliseconds > _SHORT_SEARCH_MS
            self._search(board, rng, deadline=deadline, watch=watch)
            tried = (int(child["column"]) for child in _children(self._tree, self._tree[ROOT]))
            columns = [best_column(self._tree), *tried]
        return list(dict.fromkeys([*columns, *board.open_columns]))

    def _search(self, board: Board, rng: Random, *, deadline: int, watch: bool) -> None:
        tree, discs, count = self._tree, discs_of(board), self._threads.count

        def alone(simulations: int, worker: Worker) -> int:
            limits = simulations, deadline, worker.stop_flag
            return int(self._grow(tree, ROOT, 1, len(tree), *discs, *limits, new_dice(rng)))

        def together(start: int, worker: Worker) -> None:
            shared = tree, self._is_taken, lock, start, start + room
            self._shared.grow_together(*shared, *discs, deadline, worker.stop_flag, new_dice(rng))

        clear(tree)
        if count == 1:
            list(
                self._threads.run(
                    [partial(alone, self._simulations)], deadline=deadline, watch=watch
                )
            )
            return
        first = partial(alone, min(self._simulations, _SIMULATIONS_BEFORE_THREADS))
        [size] = self._threads.run([first], deadline=deadline, watch=False)
        lock = self._shared.new_lock(self._simulations - int(tree[ROOT]["visits"]))
        room = (len(tree) - size) // count
        jobs = [partial(together, size + number * room) for number in range(count)]
        list(self._threads.run(jobs, deadline=deadline, watch=watch))


def _forced_columns(board: Board) -> list[int]:
    """A win, a block, or all there is when at most one move does not lose at once."""
    if urgent := urgent_columns(board):
        return urgent
    opponent = board.to_move.other
    safe = [c for c in board.open_columns if not board.drop(c).winning_columns(opponent)]
    return [] if len(safe) > 1 else safe or board.open_columns


def best_column(tree: Tree) -> int:
    """A proven win, or else the most tried open move, unless it looks worse than a proven draw."""
    children = _children(tree, tree[ROOT])
    won, drawn, unproven = (
        [child for child in children if child["proof"] == proof] for proof in (WON, DRAWN, UNPROVEN)
    )
    hopeful = unproven if unproven and unproven[0]["total"] >= 0 else []
    # When every move loses, the most tried one took the longest to refute.
    return int((won or hopeful or drawn or unproven or children)[0]["column"])


def _children(tree: Tree, node: Any) -> list[Any]:
    """The most tried first."""
    first, count = node["first_child"], int(node["child_count"])
    return sorted(tree[first : first + count], key=lambda child: -child["visits"])


def _report(turn: Turn, tree: Tree, column: int) -> None:
    """The columns have their visits, and the score is the move's mean result, from -1 to 1."""
    children = {int(child["column"]): child for child in _children(tree, tree[ROOT])}
    node, line = children[column], [column]
    proof, visits, work = int(node["proof"]), int(node["visits"]), int(tree[ROOT]["visits"])
    score = round(int(node["total"]) / max(visits, 1), 3) if proof == UNPROVEN else proof
    while node["proof"] == UNPROVEN and (replies := _children(tree, node)):
        node = replies[0]
        line.append(int(node["column"]))
    turn.report(
        work=work,
        score=score,
        depth=len(line),
        line=line,
        columns={one: int(child["visits"]) for one, child in children.items()},
        labels={one: _PROOFS.get(int(child["proof"]), "visits") for one, child in children.items()},
        text=f"This move had {visits:,} of the {work:,} visits.",
    )
