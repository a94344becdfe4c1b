import math
from copy import deepcopy
from itertools import product
from random import Random

import numpy as np
import pytest

from dropfour_bots.engine.ntuple.learning import learn_from_game, next_dice
from dropfour_bots.engine.ntuple.method import REVIEWED, THILL
from dropfour_bots.engine.ntuple.network import Network
from dropfour_bots.engine.ntuple.plain import PlainNetwork
from dropfour_bots.engine.ntuple.reading import ONE, indices_of, value
from dropfour_bots.engine.ntuple.tuples import LINES, are_tuples, draw_tuples
from dropfour_bots.engine.ntuple.updates import move_weights, record_error
from dropfour_protocol import Board


def indices(network, board):
    start, steps, _ = network.layout
    return indices_of(start, steps, board.mover_discs, board.all_discs)


def worth(network, board):
    return value(network.weights, indices(network, board))


def random_positions(games):
    for seed in range(games):
        rng, board = Random(seed), Board()
        while not board.outcome():
            yield board
            board = board.drop(rng.choice(board.open_columns))


def trained(games, method=REVIEWED):
    network = Network.untrained(1)
    for _ in range(games):
        learn_from_game(network, method)
    return network


class Twin(PlainNetwork):
    """Starts from a network's weights, which it copies as it meets them."""

    def __init__(self, network, method):
        super().__init__(network.tuples, method)
        self.original, self.places = deepcopy(network), {}

    def features(self, board):
        features = super().features(board)
        for key, index in zip(features, indices(self.original, board).tolist(), strict=True):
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
    tuples = draw_tuples(Random(1))

    assert (len(set(LINES)), len(tuples)) == (69, 138)
    assert {len(set(cells)) for cells in tuples} == {8}
    assert all(set(line) < set(cells) for line, cells in zip(LINES * 2, tuples, strict=True))
    assert are_tuples(tuples)
    assert tuples != draw_tuples(Random(2))


def test_each_state_of_a_tuple_has_a_weight_of_its_own():
    network = Network.untrained(1)
    twin = PlainNetwork(network.tuples, THILL)
    pairs = set()
    for board in random_positions(40):
        pairs.update(zip(twin.features(board), indices(network, board).tolist(), strict=True))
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
    for error in errors:
        record_error(network.errors, readings, error)

    move_weights(network.weights, network.errors, readings, 0.03)

    assert network.weights[:276] / ONE == pytest.approx(0.03 * rate, rel=1e-4)
    assert not network.weights[276:].any()


@pytest.mark.parametrize("method", [THILL, REVIEWED], ids=["thill", "reviewed"])
@pytest.mark.parametrize("earlier_games", [0, 500])
def test_kernel_learns_what_its_twin_learns(method, earlier_games):
    network = trained(earlier_games, method)
    # A game at a time, because learning magnifies differences in rounding.
    for _ in range(3):
        twin = Twin(network, method)

        twin.learn_from_game(next_dice(network))
        learn_from_game(network, method)

        weights, errors = twin.arrays()
        assert np.abs(network.weights / ONE - weights).max() < 3e-4
        assert np.abs(network.errors - errors).max() < 1e-2
        assert np.abs(twin.original.weights / ONE - weights).max() > 1e-3


def test_choice_is_the_twins_unless_there_is_a_win():
    network = trained(200)
    twin = Twin(network, REVIEWED)

    for board in random_positions(6):
        wins = board.winning_columns(board.to_move)
        assert network.choose(board) == (wins[0] if wins else twin.best(board, board.open_columns))
