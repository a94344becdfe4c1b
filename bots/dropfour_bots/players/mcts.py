from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine import for_rules
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.dice import new_dice
from dropfour_bots.engine.uct import DRAWN, ROOT, UNPROVEN, WON, Tree, new_tree
from dropfour_bots.engine.wide import discs_of
from dropfour_bots.options import require_between
from dropfour_bots.players.dumb import urgent_columns
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

_MOST_SIMULATIONS = 2_000_000_000  # Visits are counted in 32 bits.
_MOST_NODES = 3_000_000  # 84 MB


class MctsBot(Bot):
    """Spend random games on the lines that look best for each side in turn."""

    def __init__(self, rules: Rules = STANDARD, /, *, simulations: int = _MOST_SIMULATIONS) -> None:
        self._simulations = require_between("mcts's simulations", simulations, 1, _MOST_SIMULATIONS)
        self._tree = new_tree(_MOST_NODES)
        self._grow = for_rules(rules, "uct").grow
        self._grow(self._tree, *discs_of(Board(rules=rules)), 1, 0, 1)

    def choose(self, turn: Turn) -> int:
        deadline, board = deadline_after(turn.time_ms), turn.board
        if forced := _forced_columns(board):
            turn.report(work=0)
            return turn.rng.choice(forced)
        dice = new_dice(turn.rng)
        self._grow(self._tree, *discs_of(board), self._simulations, deadline, dice)
        turn.report(work=int(self._tree[ROOT]["visits"]))
        return best_column(self._tree)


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
