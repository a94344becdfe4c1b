from random import Random

import pytest
from numba import njit

from dropfour_bots.engine import tactics
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.dice import new_dice
from dropfour_bots.engine.uct import ROOT, clear, grow, new_tree
from dropfour_bots.players.dumb import urgent_columns
from dropfour_bots.players.mcts import best_column
from dropfour_protocol import Board
from tests.bots.playing import AMPLE_MS, NO_STOP, ask, bot, choices, share_of_points

EXACT_RESULTS = {}


def search(tree, mover_discs, all_discs, simulations):
    clear(tree)
    limits = simulations, deadline_after(AMPLE_MS), NO_STOP
    return grow(tree, ROOT, 1, len(tree), mover_discs, all_discs, *limits, 1)


def exact_result(
    board,
):
    """For the last mover, with best play."""
    if outcome := board.outcome():
        return int(outcome.winner is not None)
    position = board.mover_discs, board.all_discs
    if position not in EXACT_RESULTS:
        columns = urgent_columns(board)[:1] or board.open_columns
        EXACT_RESULTS[position] = -max(exact_result(board.drop(column)) for column in columns)
    return EXACT_RESULTS[position]


def safe_children(board):
    children = [board.drop(column) for column in board.open_columns]
    return [child for child in children if not child.winning_columns(child.to_move)]


def expected_careful_result(board):
    """For the last mover, if both sides choose evenly among moves that do not lose at once."""
    if board.outcome():
        return 0
    safe = safe_children(board)
    return -sum(map(expected_careful_result, safe)) / len(safe) if safe else 1


def quiet_endgames(count, plies):
    rng, boards = Random(1), []
    while len(boards) < count:
        board = Board()
        while len(board.moves) < plies and (safe := safe_children(board)):
            board = rng.choice(safe)
        if len(safe_children(board)) > 1:
            boards.append(board)
    return boards


def test_careful_games_agree_with_exact_odds():
    careful_game = njit(tactics.careful_game)
    rng = Random(1)
    for board in quiet_endgames(15, 33):
        games = [
            careful_game(board.mover_discs, board.all_discs, new_dice(rng)) for _ in range(4000)
        ]
        mean = sum(result for result, _ in games) / len(games)
        assert mean == pytest.approx(expected_careful_result(board), abs=0.06), board


@pytest.mark.parametrize("spec", ["mcts", "mcts:threads=3"])
def test_endgames_are_proven_and_played_as_brute_force_would(spec):
    player, tree, proofs = bot(spec), new_tree(1_000_000), set()
    for board in quiet_endgames(40, 31):
        search(tree, board.mover_discs, board.all_discs, 10**6)
        proofs.add(tree[ROOT]["proof"])

        assert tree[ROOT]["proof"] == exact_result(board), board
        assert exact_result(board.drop(ask(player, board)[0])) == -exact_result(board), board
    assert proofs == {-1, 0, 1}


def test_it_stops_once_a_win_is_proven():
    column, simulations = ask(bot("mcts"), "4455")

    assert column in (2, 5)
    assert simulations < 200


def test_a_forced_move_takes_no_search():
    assert ask(bot("mcts"), "121212") == (0, 0)
    assert ask(bot("mcts"), "12121") == (0, 0)


def test_it_foresees_the_opponents_trap():
    assert choices(bot("mcts:simulations=2000"), "445", seeds=20) <= {2, 5}


def test_even_one_simulation_never_plays_under_a_threat():
    assert choices(bot("mcts:simulations=1"), "23427374").isdisjoint({0, 4})


@pytest.mark.parametrize("simulations", [1, 33, 5000])
def test_simulations_are_capped_exactly(simulations):
    assert ask(bot(f"mcts:simulations={simulations}"), "")[1] == simulations


def test_a_full_tree_stops_growing_and_the_search_goes_on():
    space = new_tree(600)
    space["visits"] = -1

    nodes = search(space[:500], 0, 0, 50_000)

    assert 490 < nodes <= 500
    assert space[ROOT]["visits"] == 50_000
    assert set(space[500:]["visits"]) == {-1}
    assert best_column(space) in (2, 3, 4)


def test_it_beats_montecarlo_with_thirty_times_its_games():
    mcts, montecarlo = bot("mcts:simulations=1000"), bot("montecarlo:playouts=30000")

    assert share_of_points(mcts, montecarlo, 60) > 0.7


def test_signature():
    tree = new_tree(100_000)

    assert search(tree, 0, 0, 20_000) == 7628
