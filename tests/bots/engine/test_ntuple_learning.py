import math
from copy import deepcopy
from itertools import product
from random import Random

import numpy as np
import pytest

from dropfour_bots.engine.ntuple.agent import Searcher, dice_of_game, learn_from_games
from dropfour_bots.engine.ntuple.method import ONE
from dropfour_bots.engine.ntuple.network import Network, safe_columns
from dropfour_bots.engine.ntuple.plain import PlainNetwork
from dropfour_bots.engine.ntuple.tuples import are_tuples, count_tuples, draw_tuples
from dropfour_bots.engine.ntuple.updates import teach
from dropfour_bots.review import result_of
from dropfour_bots.solver import Solver
from dropfour_protocol import Board, Rules
from dropfour_protocol.rules import STANDARD

BOARDS = pytest.mark.parametrize("rules", [STANDARD, Rules.parse("11x9:5")], ids=str)


def worth(network, board):
    return math.tanh(network.weights[network.indices(board)].sum() / ONE)


def random_positions(games, rules=STANDARD):
    for seed in range(games):
        rng, board = Random(seed), Board(rules=rules)
        while not board.outcome():
            yield board
            board = board.drop(rng.choice(board.open_columns))


def trained(games, rules=STANDARD):
    network = Network.untrained(1, rules)
    learn_from_games(network, range(games))
    return network


class Twin(PlainNetwork):
    """Starts from a network's weights, which it copies as it meets them."""

    def __init__(self, network):
        super().__init__(network.tuples, network.rules)
        self.original, self.places = deepcopy(network), {}

    def features(self, board):
        features = super().features(board)
        for key, index in zip(features, self.original.indices(board).tolist(), strict=True):
            if key not in self.places:
                self.places[key] = index
                self.weights[key] = self.original.weights.item(index) / ONE
                self.error_sums[key], self.error_sizes[key] = self.original.errors[index].tolist()
        return features

    def arrays(self):
        weights, errors = self.original.weights / ONE, self.original.errors.copy()
        for key, index in self.places.items():
            weights[index] = self.weights[key]
            errors[index] = self.error_sums[key], self.error_sizes[key]
        return weights, errors


def test_every_line_of_four_is_in_two_tuples_of_eight_cells():
    tuples = draw_tuples(Random(1), STANDARD)
    lines = [{cell + n * step for n in range(4)} for cell in range(48) for step in (1, 7, 6, 8)]
    lines = [line for line in lines if all(cell < 48 and cell % 7 < 6 for cell in line)]

    assert (len(lines), len(tuples)) == (69, 138)
    assert {len(set(cells)) for cells in tuples} == {8}
    assert all(line < set(cells) for line, cells in zip(lines * 2, tuples, strict=True))
    assert tuples != draw_tuples(Random(2), STANDARD)


@pytest.mark.parametrize("board", ["4x4:3", "4x9:8", "16x4:8", "16x16:3"])
def test_any_board_has_tuples(board):
    rules = Rules.parse(board)

    assert are_tuples(draw_tuples(Random(1), rules), rules)
    assert count_tuples(rules) > 90


def test_each_state_of_a_tuple_has_a_weight_of_its_own():
    network = Network.untrained(1)
    twin = PlainNetwork(network.tuples, STANDARD)
    pairs = set()
    for board in random_positions(40):
        pairs.update(zip(twin.features(board), network.indices(board).tolist(), strict=True))
    features, places = map(set, zip(*pairs, strict=True))

    assert len(features) == len(places) == len(pairs) > 30_000
    assert max(places) < network.layout.size


def test_fullest_board_of_either_side_stays_inside_the_weights():
    start, steps, size = Network.untrained(3).layout
    steps = steps.view(np.int32).astype(np.int64)
    half = size // 2
    most = start + (steps[1] + half)[[c * 7 + r for c, r in product(range(7), range(6))]].sum(0)

    assert most.max() == half - 1


def test_position_is_worth_exactly_as_much_as_its_mirror_image():
    network = trained(100)
    boards = list(random_positions(5))

    values = [worth(network, board) for board in boards]

    assert values == [worth(network, Board.after(6 - c for c in b.moves)) for b in boards]
    assert len(set(values)) > 50


@pytest.mark.parametrize(
    ("errors", "rate"),
    [((), 1), ((0.5, 0.25), 1), ((0.75, -0.25), math.exp(-1.35)), ((1, -1), math.exp(-2.7))],
)
def test_weight_moves_more_slowly_as_its_errors_cancel(errors, rate):
    network, readings = Network.untrained(1), np.arange(276, dtype=np.uint32)
    network.errors[:276] = sum(errors), sum(map(abs, errors))

    teach(network.weights, network.errors, readings, 1.0, 0.03)

    assert network.weights[:276] / ONE == pytest.approx(0.03 * rate, rel=1e-4)
    assert not network.weights[276:].any()


@BOARDS
def test_kernel_learns_what_its_twin_learns(rules):
    network = trained(500, rules)
    # A game at a time, because learning magnifies differences in rounding.
    for number in range(500, 504):
        twin = Twin(network)

        twin.learn_from_game(number, dice_of_game(network, number))
        learn_from_games(network, range(number, number + 1))

        weights, errors = twin.arrays()
        assert np.abs(network.weights / ONE - weights).max() < 3e-4
        assert np.abs(network.errors - errors).max() < 1e-2
    assert np.abs(twin.original.weights / ONE - weights).max() > 1e-3


@BOARDS
def test_kernel_searches_as_its_twin_does(rules):
    network = trained(500, rules)
    twin, searcher = Twin(network), Searcher(network, 20)
    quiet = (b for b in random_positions(2, rules) if not b.winning_columns(b.to_move))

    for board in [board for board in quiet if safe_columns(board)][3::7]:
        root, choice = twin.search(board, 20), searcher.choose(board)

        values = {child.board.moves[-1]: child.value for child in root.children}
        assert choice.values == pytest.approx(values, abs=1e-6)
        assert (choice.line[0], choice.expanded) == (root.best_child().board.moves[-1], root.visits)


def test_what_an_untrained_search_proves_is_true():
    searcher, solver = Searcher(Network.untrained(1), 2000), Solver()
    late = [board for board in random_positions(60) if len(board.moves) > 24]

    proven = [(board, choice) for board in late if (choice := searcher.choose(board)).is_proven]

    assert sum(choice.expanded > 5 for _, choice in proven) > 3
    for board, choice in proven:
        assert choice.values[choice.line[0]] == result_of(solver.scores(board)[choice.line[0]])


def test_one_ply_takes_a_win_or_else_the_best_safe_move():
    network = trained(200)
    twin = Twin(network)

    for board in random_positions(6):
        if wins := board.winning_columns(board.to_move):
            assert network.choose(board) == wins[0]
        elif safe := safe_columns(board):
            sign = 1 - 2 * board.to_move
            assert network.choose(board) == max(
                safe, key=lambda c: sign * twin.value(board.drop(c))
            )
