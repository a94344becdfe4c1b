"""The search's tree, which is the same on every board."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Tree = NDArray[Any]

ROOT = 0
LOST, DRAWN, WON, UNPROVEN = -1, 0, 1, 2

_NODE = np.dtype(
    [
        ("value", np.float64),
        ("prior", np.float64),
        ("visits", np.int32),
        ("parent", np.int32),
        ("first_child", np.int32),
        # The move that led here. Its `cell` is a bit's number.
        ("cell", np.int16),
        ("column", np.int8),
        ("seat", np.int8),
        ("child_count", np.int8),
        ("proof", np.int8),
    ],
    align=True,
)


def new_tree(nodes: int) -> Tree:
    """Room for the nodes. The system supplies the memory only as it is used."""
    return np.empty(nodes, _NODE)


def children(tree: Tree, node: Any) -> list[Any]:
    first = int(node["first_child"])
    return list(tree[first : first + int(node["child_count"])])
