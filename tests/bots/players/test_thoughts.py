"""Each built-in bot explains itself in its own terms."""

import pytest

from dropfour_bots.engine.alphabeta import negamax, new_search
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.ntuple.network import Network, save_network
from dropfour_bots.registry import WEIGHTS
from dropfour_bots.thinking import make_turn, thought_of
from dropfour_protocol import Board, parse_moves
from tests.bots.playing import AMPLE_MS, bot, positions


def think(player, moves):
    board = parse_moves(moves) if isinstance(moves, str) else moves
    turn = make_turn(board, move_ms=AMPLE_MS)
    return player.choose(turn), thought_of(turn, 0)


@pytest.mark.parametrize(
    ("moves", "dumb", "learner"),
    [("414141", "Win", "Rule 2"), ("41414", "Block", "Rule 3"), ("4", "Random", "Rule 4")],
)
def test_dumb_and_learner_name_the_rule_that_chose(moves, dumb, learner):
    assert think(bot("dumb"), moves)[1].text.startswith(dumb)
    assert think(bot("learner:learn=off"), moves)[1].text.startswith(learner)


def test_learner_gives_its_trees_values_for_its_own_side():
    learner = bot("learner:learn=off")
    learner.tree.add_game(parse_moves("12121232").moves, -1)

    column, thought = think(learner, "1")

    assert (column, thought.text[:6]) == (1, "Rule 1")
    assert thought.score == thought.columns[1] > 0 == thought.columns[0]


def test_montecarlo_gives_each_columns_wins_losses_and_ties():
    column, thought = think(bot("montecarlo:playouts=7000"), "414141")

    counts = [[*map(int, label.split("-"))] for label in thought.labels]
    assert sum(map(sum, counts)) == thought.work == 7000
    assert [wins - losses for wins, losses, _ in counts] == [*thought.columns]
    assert (column, counts[3][1:]) == (3, [0, 0])


def test_montecarlo_counts_ties():
    _, thought = think(bot("montecarlo"), "5471256622612712662157437715763153533344")

    assert thought.labels[3] == "0-0-1000"


def test_minimaxs_line_leads_to_the_position_that_it_scored():
    player, search = (
        bot("minimax:depth=4"),
        new_search(deadline=deadline_after(AMPLE_MS), uses_evaluation=True),
    )
    for board in positions(20, range(12)):
        column, thought = think(player, board)
        if abs(thought.score) < 1000:
            leaf = Board.after(board.moves + thought.line)
            assert (thought.line[0], len(thought.line), thought.depth) == (column, 4, 4)
            assert negamax(search, leaf.mover_discs, leaf.all_discs, 0, 0, 0) == thought.score
            assert thought.columns[column] == thought.score


def test_minimax_says_how_far_off_a_forced_result_is():
    assert think(bot("minimax"), "4455")[1].text == "It sees a forced win in 2."


def test_mcts_gives_its_visits():
    column, thought = think(bot("mcts:simulations=2000"), "4453")

    assert sum(thought.columns) == pytest.approx(thought.work, abs=8)
    assert thought.columns[column] == max(thought.columns)
    assert thought.line[0] == column


def test_ntuple_gives_its_values_and_plays_the_best():
    network = Network.untrained(1)
    network.weights[:] = [(7919 * n) % 65_521 for n in range(len(network.weights))]
    save_network(network, WEIGHTS.default_path())
    player = bot("ntuple")

    for moves in ("44", "445"):
        column, thought = think(player, moves)
        assert thought.score == thought.columns[column] == max(thought.columns)
        assert thought.score > min(thought.columns)
