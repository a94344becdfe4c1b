"""The kernels, compiled for other rules, against the plain board."""

import math
import subprocess
import sys
from random import Random

import pytest

from dropfour_bots.engine import for_rules
from dropfour_bots.engine.alphabeta import WIN, new_search
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.plain_playouts import totals_by_first_move
from dropfour_bots.engine.wide import discs_of
from dropfour_bots.players import minimax
from dropfour_bots.players.mcts import MctsBot
from dropfour_bots.players.montecarlo import MonteCarloBot
from dropfour_protocol import Board, Rules
from tests.boards import lines_on
from tests.bots.players.test_minimax import plain_prospects, unpruned
from tests.bots.players.test_montecarlo import CONNECT_FOUR, fast_totals
from tests.bots.playing import AMPLE_MS, ask, positions

# One word to its last bit, with the shortest line; two words; five, with the longest line.
FULL_WORD, TWO_WORDS, LARGEST = Rules(8, 7, 3), Rules(11, 9, 5), Rules(16, 16, 8)
UPRIGHT_LINES_ONLY = Rules(4, 15, 7)
# Each board takes seconds to compile.
EXTREMES = [pytest.param(rules, marks=pytest.mark.long) for rules in (LARGEST, UPRIGHT_LINES_ONLY)]


@pytest.mark.parametrize("rules", [FULL_WORD, TWO_WORDS, *EXTREMES], ids=str)
def test_minimax_scores_as_a_plain_search_that_counts_on_a_grid(rules):
    def plain_evaluation(board):
        grid, seat = board.grid, board.to_move
        return plain_prospects(grid, seat, lines) - plain_prospects(grid, seat.other, lines)

    lines = lines_on(rules)
    for board in positions(12, range(rules.cells // 2), rules=rules):
        search = new_search(deadline=deadline_after(AMPLE_MS), uses_evaluation=True)
        negamax = for_rules(rules, "alphabeta").negamax

        assert negamax(search, *discs_of(board), 0, -WIN, WIN) == plain_evaluation(board), board
        search = new_search(deadline=deadline_after(AMPLE_MS), uses_evaluation=False)
        assert minimax.look_ahead(search, board, 3).best[0] == unpruned(board, 3, False), board


@pytest.mark.parametrize("rules", [FULL_WORD, TWO_WORDS, *EXTREMES], ids=str)
def test_playouts_agree_with_the_plain_version(rules):
    last = rules.columns - 1
    board, games = Board.after([last, 0] * (rules.connect - 1), rules), 3000

    plain = totals_by_first_move(CONNECT_FOUR, board, games, Random(1))
    fast = fast_totals(board, 30 * games)

    four_deviations = 4 * math.sqrt(games / len(plain))
    assert {c: total / 30 for c, total in fast.items()} == pytest.approx(plain, abs=four_deviations)


@pytest.mark.parametrize("threads", [1, 2])
def test_mcts_proves_a_trap_that_lies_across_two_words(threads):
    board = Board.after([5, 5, 6, 6, 7, 7], TWO_WORDS)

    column, simulations = ask(MctsBot(TWO_WORDS, threads=threads), board)

    assert column in (4, 8)
    assert simulations < 500 * threads


def test_montecarlo_shares_its_games_among_threads_on_a_wide_board():
    board = Board.after([10, 0] * 4, TWO_WORDS)

    assert ask(MonteCarloBot(TWO_WORDS, playouts=9001, threads=3), board) == (10, 9001)


def test_kernels_for_other_rules_are_kept_on_disk_and_ready_before_the_first_move():
    MctsBot(TWO_WORDS)
    script = """if True:
        from dropfour_bots.engine import for_rules
        from dropfour_bots.players.mcts import MctsBot
        from dropfour_protocol import Rules
        MctsBot(rules := Rules(11, 9, 5))
        stats = for_rules(rules, "uct").grow.stats
        print(len(stats.cache_hits), len(stats.cache_misses))
    """

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 0\n"
