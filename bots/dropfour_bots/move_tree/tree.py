"""A tree of moves. No board is stored: a node is the path that leads to it."""

from array import array
from collections.abc import Iterator, Sequence
from threading import Lock

from dropfour_protocol import Outcome, Seat
from dropfour_protocol.rules import STANDARD, Rules

MOST_MOVES = 1_000_000
ROOT = 0

# A move's line in the file is indented by its depth, so a large board's tree holds fewer.
_MOST_INDENTATION = 100_000_000


def leaf_value(outcome: Outcome) -> int:
    return {Seat.FIRST: 1, Seat.SECOND: -1, None: 0}[outcome.winner]


def most_moves(rules: Rules) -> int:
    return min(MOST_MOVES, _MOST_INDENTATION // rules.cells)


class MoveTree:
    """A finished game is a leaf with its `leaf_value`; any other node is the sum of its children.

    Nodes are numbers into flat arrays, which are small and cost the garbage collector nothing.
    The root is nobody's child, so 0 also stands for a move never seen.
    """

    def __init__(self, rules: Rules = STANDARD) -> None:
        self.rules = rules
        self._columns = rules.columns
        self._no_children = array("i", [0] * rules.columns)
        self._values = array("i", [0])
        self._children = self._no_children[:]
        self._changing = Lock()

    @classmethod
    def holding(cls, values: memoryview, children: memoryview, rules: Rules) -> "MoveTree":
        """From C integers: each move's value, and the root's and then each move's children."""
        tree = cls(rules)
        tree._values.frombytes(values.cast("B"))
        del tree._children[:]
        tree._children.frombytes(children.cast("B"))
        return tree

    def __len__(self) -> int:
        """The number of moves. It changes whenever the tree does."""
        return len(self._values) - 1

    @property
    def is_full(self) -> bool:
        """A game might not fit."""
        return len(self) + self.rules.cells > most_moves(self.rules)

    def child(self, node: int, column: int) -> int:
        return self._children[node * self._columns + column]

    def values_after(self, moves: Sequence[int]) -> list[int]:
        """The value of each column, for the first player. Unseen ones are 0."""
        node = ROOT
        for column in moves:
            if not (node := self.child(node, column)):
                return [0] * self._columns
        children = self._children[node * self._columns : (node + 1) * self._columns]
        return [child and self._values[child] for child in children]

    def add_game(self, moves: Sequence[int], value: int) -> None:
        """Learn a finished game. One that is known already changes nothing."""
        known, node = [], ROOT
        for column in moves:
            if not (child := self.child(node, column)):
                break
            known.append(node := child)
        else:
            return
        with self._changing:
            for ancestor in known:
                self._values[ancestor] += value
            for column in moves[len(known) :]:
                child = len(self._values)
                self._values.append(value)
                self._children.extend(self._no_children)
                self._children[node * self._columns + column] = child
                node = child

    def walk(self) -> Iterator[tuple[int, int, int]]:
        """Yield each move's depth, column and value, parents first, as they were at the start.

        Another thread may add games meanwhile: their nodes are newer than the copied values.
        """
        with self._changing:
            values = self._values[:]
        children, size, columns = self._children, len(values), self._columns
        right_to_left = range(columns)[::-1]
        waiting = [(ROOT, -1, 0)]
        while waiting:
            node, depth, column = waiting.pop()
            if node:
                yield depth, column, values[node]
            for column in right_to_left:
                if 0 < (child := children[node * columns + column]) < size:
                    waiting.append((child, depth + 1, column))
