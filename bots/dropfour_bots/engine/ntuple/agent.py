"""A network at work, from Python: searching for a move, and learning from its own games."""

from random import Random
from typing import NamedTuple

import numpy as np

from dropfour_bots.engine import for_rules
from dropfour_bots.engine.dice import new_dice
from dropfour_bots.engine.ntuple.method import TRAINING_SIMULATIONS
from dropfour_bots.engine.ntuple.network import Network, safe_columns
from dropfour_bots.engine.ntuple.tree import ROOT, UNPROVEN, children, new_tree
from dropfour_bots.engine.wide import discs_of
from dropfour_protocol import Board

_MOST_NODES = 3_000_000  # 120 MB
_NEVER = (1 << 63) - 1


class Choice(NamedTuple):
    """`line` starts with the move. `values` are the mover's, for the columns that were weighed."""

    line: list[int]
    values: dict[int, float]
    expanded: int = 0
    is_proven: bool = False


class Searcher:
    """It reads the network as it is at each move, so the network may go on learning."""

    def __init__(self, network: Network, simulations: int) -> None:
        self._network = network
        self._simulations = simulations
        self._tree = new_tree(min(1 + network.rules.columns * simulations, _MOST_NODES))
        self._kernels = for_rules(network.rules, "ntuple.search")
        self.choose(Board(rules=network.rules), deadline=0)  # Compiles.

    def choose(self, board: Board, deadline: int = _NEVER) -> Choice:
        if wins := board.winning_columns(board.to_move):
            return Choice(wins[:1], dict.fromkeys(wins, 1.0), is_proven=True)
        if not safe_columns(board):
            lost = board.winning_columns(board.to_move.other) or board.open_columns
            return Choice(lost[:1], dict.fromkeys(board.open_columns, -1.0), is_proven=True)
        network, tree = self._network, self._tree
        position = network.indices(board), *discs_of(board)
        limits = self._simulations, deadline
        self._kernels.grow(tree, network.weights, network.layout.steps, *position, *limits)
        root, node = tree[ROOT], tree[self._kernels.best_child(tree)]
        is_proven, line = node["proof"] != UNPROVEN, [int(node["column"])]
        while node["child_count"]:
            node = max(children(tree, node), key=lambda child: child["value"])
            line.append(int(node["column"]))
        values = {int(child["column"]): float(child["value"]) for child in children(tree, root)}
        return Choice(line, values, int(root["visits"]), bool(is_proven))


def learn_from_games(network: Network, numbers: range) -> None:
    """Play the games that have these numbers in the network's life. The caller counts them."""
    tree = new_tree(1 + network.rules.columns * TRAINING_SIMULATIONS)
    dice = np.array([dice_of_game(network, number) for number in numbers], np.int64)
    start, steps, _ = network.layout
    learn = for_rules(network.rules, "ntuple.learning").learn
    learn(network.weights, network.errors, start, steps, tree, numbers.start, dice)
    network.is_careful |= bool(numbers)


def dice_of_game(network: Network, number: int) -> int:
    """Each game has dice of its own, so a resumed run plays the games of an unbroken one."""
    return new_dice(Random(f"game {number} of {network.seed}"))
