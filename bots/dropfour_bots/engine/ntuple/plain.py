"""The kernels' twin in plain Python: slow, easy to check, and what the tests compare against."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from dropfour_bots.engine.dice import face, roll
from dropfour_bots.engine.ntuple import method
from dropfour_bots.engine.ntuple.network import safe_columns
from dropfour_bots.engine.ntuple.tree import DRAWN, LOST, UNPROVEN, WON
from dropfour_bots.engine.ntuple.tuples import Tuples
from dropfour_protocol import Board, Rules, Seat

# The side to move, a tuple's number, and the states of its cells.
Feature = tuple[Seat, int, str]

_SIGNS = {Seat.FIRST: 1, Seat.SECOND: -1}


@dataclass
class Node:
    """Its numbers are for the player whose move led to it."""

    board: Board
    value: float = 0.0
    proof: int = UNPROVEN
    prior: float = 0.0
    visits: int = 1
    children: list["Node"] = field(default_factory=list)

    def best_child(self) -> "Node":
        def worth(child: Node) -> float:
            doubt = method.TRUST * math.log(self.visits / child.visits) * (child.proof != DRAWN)
            return (child.value if child.proof == UNPROVEN else 10 * child.proof) - doubt

        return max(self.children, key=worth)

    def expanded_below(self) -> Iterator["Node"]:
        """The deepest of a line first."""
        for child in reversed(self.children):
            if child.children:
                yield from (*child.expanded_below(), child)


class PlainNetwork:
    def __init__(self, tuples: Tuples, rules: Rules) -> None:
        self.tuples, self.rules = tuples, rules
        self.weights: dict[Feature, float] = defaultdict(float)
        self.error_sums: dict[Feature, float] = defaultdict(float)
        self.error_sizes: dict[Feature, float] = defaultdict(float)

    def features(self, board: Board) -> list[Feature]:
        columns, rows = [], self.rules.rows
        for cells in zip(*reversed(board.grid), strict=True):
            discs = "".join("xo"[seat] for seat in cells if seat is not None)
            columns.append(f"{discs}_".ljust(rows, ".")[:rows].ljust(self.rules.stride))
        return [
            (board.to_move, number, "".join([states[cell] for cell in cells]))
            for states in ("".join(columns), "".join(reversed(columns)))
            for number, cells in enumerate(self.tuples)
        ]

    def value(self, board: Board) -> float:
        """For the first player."""
        return math.tanh(math.fsum(self.weights.get(key, 0) for key in self.features(board)))

    def search(self, board: Board, simulations: int) -> Node:
        root = Node(board, visits=0)
        while root.visits < simulations and root.proof == UNPROVEN:
            self._simulate(root)
        return root

    def learn_from_game(self, number: int, dice: int) -> None:
        step = method.FIRST_STEP / math.sqrt(1 + number / method.SETTLING_GAMES)
        step, lengths = max(step, method.LAST_STEP), int(method.RANDOM_SHARE * self.rules.cells)
        opening = min(face(dice, lengths), face(dice := _roll(dice), lengths))
        board, history = Board(rules=self.rules), list[tuple[Board, float, bool]]()
        while columns := safe_columns(board):
            column = columns[face(dice := _roll(dice), len(columns))]
            if len(board.moves) >= opening:
                root = self.search(board, method.TRAINING_SIMULATIONS)
                for node in root.expanded_below():
                    self._teach(node.board, -_SIGNS[node.board.to_move] * node.value, step)
                best = root.best_child()
                strays = face(dice := _roll(dice), method.EXPLORATION_ODDS) == 0
                strays = strays and column != best.board.moves[-1]
                history.append(
                    (board, _SIGNS[board.to_move] * method.DISCOUNT * best.value, strays)
                )
                if root.proof != UNPROVEN:
                    break
                column = column if strays else best.board.moves[-1]
            board = board.drop(column)
        target = 0.0
        for age, (board, found, strays) in enumerate(reversed(history)):
            carried = 0 if strays or not age else method.TRACE_DECAY
            target = carried * method.DISCOUNT * target + (1 - carried) * found
            self._teach(board, target, step)

    def _simulate(self, node: Node) -> None:
        if node.children:
            reach = method.EXPLORATION * math.sqrt(node.visits)
            open_ones = (child for child in node.children if child.proof == UNPROVEN)
            self._simulate(max(open_ones, key=lambda c: c.value + reach * c.prior / c.visits))
        else:
            self._expand(node)
        node.visits += 1
        proofs = {child.proof for child in node.children}
        node.proof = LOST if WON in proofs else UNPROVEN if UNPROVEN in proofs else -max(proofs)
        best = max(child.value for child in node.children)
        node.value = -method.DISCOUNT * best if node.proof == UNPROVEN else node.proof

    def _expand(self, node: Node) -> None:
        for column in sorted(safe_columns(node.board), key=self.rules.centre_first.index):
            after = node.board.drop(column)
            if safe_columns(after):
                child = Node(after, _SIGNS[node.board.to_move] * self.value(after))
            else:
                proof = DRAWN if after.outcome() else WON
                child = Node(after, proof, proof)
            node.children.append(child)
        total = sum(math.exp(method.SHARPNESS * child.value) for child in node.children)
        for child in node.children:
            child.prior = math.exp(method.SHARPNESS * child.value) / total

    def _teach(self, board: Board, target: float, step: float) -> None:
        guess, features = self.value(board), self.features(board)
        if abs(error := (target - guess) * (1 - guess**2)) < method.NEGLIGIBLE_ERROR:
            return
        for key in features:
            size = self.error_sizes[key]
            coherence = abs(self.error_sums[key]) / size if size else 1
            self.weights[key] += step * error * math.exp(method.COHERENCE_SLOPE * (coherence - 1))
        for key in features:
            self.error_sums[key] += error
            self.error_sizes[key] += abs(error)


def _roll(dice: int) -> int:
    return roll(dice) % 2**64
