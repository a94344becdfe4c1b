"""Moves in the file's order become a tree, and each is checked, a whole depth at a time."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.move_tree.tree import ROOT, MoveTree, leaf_value
from dropfour_protocol import Board, IllegalMove, Rules

Numbers = NDArray[Any]


class BadMove(Exception):
    """Its arguments are a move's place in the order, from 0, and what is wrong with it."""


def rebuild(depths: Numbers, columns: Numbers, values: Numbers, rules: Rules) -> MoveTree:
    """Raises BadMove."""
    too_deep = np.diff(depths, prepend=-1) > 1
    _refuse(too_deep, lambda _: "it is indented too far; a reply is one space in from its move")

    # A move's node is its place plus one, since the root comes first.
    nodes = np.arange(1, len(depths) + 1, dtype=np.intc)
    parents = np.full_like(nodes, ROOT)
    illegal, ended, worth = (np.zeros(len(nodes), kind) for kind in (bool, bool, np.int8))
    for depth, (places, above, is_legal, has_won) in enumerate(_play(depths, columns, rules)):
        parents[places], illegal[places] = above, ~is_legal
        ended[places] = has_won | (depth + 1 == rules.cells)
        worth[places] = has_won * (-1) ** depth

    def explain(place: int) -> str:
        return _fault_in_game(_moves_to(place, parents, columns), int(values[place]), rules)

    links = parents * rules.columns + columns
    children = np.zeros((len(nodes) + 1) * rules.columns, np.intc)
    children[links[::-1]] = nodes[::-1]
    _refuse(
        children[links] != nodes,
        lambda at: f"column {rules.column_names[columns[at]]} is listed twice after the same moves",
    )
    is_leaf = np.diff(depths, append=0) <= 0
    _refuse(illegal | is_leaf & (~ended | (values != worth)), explain)

    sums = np.bincount(parents, values, len(nodes) + 1)[1:]
    _refuse(
        ~is_leaf & (values != sums),
        lambda at: f"its value is {values[at]}, but its replies sum to {sums[at]:.0f}",
        # A wrong value upsets its parent's sum too.
        last=True,
    )
    return MoveTree.holding(values.astype(np.intc).data, children.data, rules)


def _play(depths: Numbers, columns: Numbers, rules: Rules) -> Iterator[tuple[Numbers, ...]]:
    """For each depth: its moves' places, their parents' nodes, which are legal, and which win."""
    bits = np.uint64 if rules.columns * rules.stride <= 64 else object
    bottoms, tops = np.array(rules.bottom_cells, bits), np.array(rules.top_cells, bits)
    places, won = np.array([ROOT - 1]), np.array([False])
    discs = filled = np.zeros(1, bits)
    # Whatever lies deeper comes after a move that does not fit on the board.
    for depth in range(rules.cells + 1):
        earlier, places = places, np.flatnonzero(depths == depth)
        above, column = np.searchsorted(earlier, places) - 1, columns[places]
        before = filled[above]
        is_legal = ~won[above] & (before & tops[column] == 0)
        filled = before | before + bottoms[column]
        discs = filled ^ discs[above]
        won = _has_line(discs, rules)
        yield places, earlier[above] + 1, is_legal, won


def _has_line(discs: Numbers, rules: Rules) -> Numbers:
    starts = np.zeros_like(discs)
    for step in rules.directions:
        runs = discs
        for _ in range(rules.connect - 1):
            runs = discs & runs >> step
        starts |= runs
    return starts.astype(bool)


def _moves_to(place: int, parents: Numbers, columns: Numbers) -> list[int]:
    moves: list[int] = []
    while place >= 0:
        moves.insert(0, int(columns[place]))
        place = parents[place] - 1
    return moves


def _fault_in_game(moves: list[int], value: int, rules: Rules) -> str:
    try:
        board = Board.after(moves, rules)
    except IllegalMove as error:
        return str(error)
    if (outcome := board.outcome()) is None:
        return f"the game {board} stops before its end"
    return f"the game {board} is worth {leaf_value(outcome)}, not {value}"


def _refuse(is_bad: Numbers, explain: Callable[[int], str], *, last: bool = False) -> None:
    if (places := np.flatnonzero(is_bad)).size:
        place = int(places[-1 if last else 0])
        raise BadMove(place, explain(place))
