from functools import partial, reduce

import numpy as np

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine import for_rules
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.dice import new_dice
from dropfour_bots.engine.threads import Threads, Worker
from dropfour_bots.engine.uct import DRAWN, ROOT, UNPROVEN, WON, Tree, new_tree
from dropfour_bots.engine.wide import discs_of, words_for
from dropfour_bots.options import require_between
from dropfour_bots.players.dumb import urgent_columns
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

_MOST_SIMULATIONS = 2_000_000_000  # Visits are counted in 32 bits.
_MOST_NODES = 3_000_000  # 84 MB
_LEAST_SHARE = 1000
# A search within either limit is over before anyone could want to interrupt it.
_SHORT_SEARCH_MS = 100
_SHORT_SEARCH_SIMULATIONS = 100_000


class MctsBot(Bot):
    """Spend random games on the lines that look best for each side in turn.

    Each thread grows a tree of its own, and their counts of the first moves are added up.
    """

    def __init__(
        self, rules: Rules = STANDARD, /, *, simulations: int = _MOST_SIMULATIONS, threads: int = 1
    ) -> None:
        require_between("mcts's simulations", simulations, 1, _MOST_SIMULATIONS)
        self._threads = Threads("mcts's threads", threads)
        self._shares = self._threads.shares(simulations, least=_LEAST_SHARE)
        self._may_be_long = simulations * words_for(rules) ** 2 > _SHORT_SEARCH_SIMULATIONS
        self._trees = [new_tree(_MOST_NODES) for _ in range(self._threads.count)]
        self._grow = for_rules(rules, "uct").grow
        for tree in self._trees:
            self._grow(tree, *discs_of(Board(rules=rules)), 1, 0, np.zeros(1, np.int64), 1)

    def choose(self, turn: Turn) -> int:
        deadline, board = deadline_after(turn.time_ms), turn.board
        if forced := _forced_columns(board):
            turn.report(work=0)
            return turn.rng.choice(forced)

        def search(simulations: int, dice: int, worker: Worker) -> Tree:
            tree = self._trees[worker.number]
            self._grow(tree, *discs_of(board), simulations, deadline, worker.stop_flag, dice)
            return tree[: 1 + tree[ROOT]["child_count"]].copy()

        jobs = [partial(search, share, new_dice(turn.rng)) for share in self._shares]
        watch = self._may_be_long and turn.time_ms > _SHORT_SEARCH_MS
        top = reduce(combined, self._threads.run(jobs, deadline=deadline, watch=watch))
        turn.report(work=int(top[ROOT]["visits"]))
        return best_column(top)


def combined(one: Tree, other: Tree) -> Tree:
    """The root and its children, from two searches of one position."""
    both = one.copy()
    both["visits"] += other["visits"]
    both["total"] += other["total"]
    # Proofs differ only where one tree dismissed a draw as lost, having another in hand.
    both["proof"] = [
        max({*proofs} - {UNPROVEN}, default=UNPROVEN)
        for proofs in zip(one["proof"].tolist(), other["proof"].tolist(), strict=True)
    ]
    return both


def _forced_columns(board: Board) -> list[int]:
    """A win, a block, or all there is when at most one move does not lose at once."""
    if urgent := urgent_columns(board):
        return urgent
    opponent = board.to_move.other
    safe = [c for c in board.open_columns if not board.drop(c).winning_columns(opponent)]
    return [] if len(safe) > 1 else safe or board.open_columns


def best_column(tree: Tree) -> int:
    """A proven win, or else the most tried open move, unless it looks worse than a proven draw."""
    first, count = tree[ROOT]["first_child"], int(tree[ROOT]["child_count"])
    children = sorted(tree[first : first + count], key=lambda child: -child["visits"])
    won, drawn, unproven = (
        [child for child in children if child["proof"] == proof] for proof in (WON, DRAWN, UNPROVEN)
    )
    hopeful = unproven if unproven and unproven[0]["total"] >= 0 else []
    # When every move loses, the most tried one took the longest to refute.
    return int((won or hopeful or drawn or unproven or children)[0]["column"])
