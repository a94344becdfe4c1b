"""A Swiss round, as the cheapest way to pair everyone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby

# Every cost of one kind, added up over a round, stays below one unit of the kind before it.
_REPEAT, _SECOND_BYE, _UNEVEN_SEATS, _GAP, _SAME_SEAT = (1 << n for n in (106, 100, 90, 40, 30))
_MOST_COST = 1 << 110


@dataclass
class History:
    """`seats` is how many more games it has had in the first seat than in the second."""

    seed: int
    half_points: int = 0
    seats: int = 0
    byes: int = 0
    met: Counter[int] = field(default_factory=Counter)


def usual_rounds(count: int) -> int:
    """Enough to leave one leader, and two more to order the rest."""
    return (count - 1).bit_length() + 2


def pair_swiss(entrants: Sequence[History]) -> list[tuple[int, ...]]:
    """Pairs of seeds in seat order, the leaders' first. A seed alone has the bye."""
    import rustworkx  # Only a Swiss pays for loading it.

    order = sorted(entrants, key=lambda one: (-one.half_points, one.seed))
    levels = (list(level) for _, level in groupby(order, lambda one: one.half_points))
    half_level = [len(level) // 2 for level in levels for _ in level]
    # Within a level, the top half meets the bottom half in order.
    costs = {
        (a, b): _cost(order[a], order[b]) + (b - a - half_level[a]) ** 2
        for a, b in combinations(range(len(order)), 2)
    }
    if len(order) % 2:
        for place, one in enumerate(order):
            gap = one.half_points - order[-1].half_points
            costs[place, len(order)] = _SECOND_BYE * one.byes + _GAP * gap**2 + len(order) - place
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(*ends, _MOST_COST - c) for ends, c in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    places = sorted(map(sorted, matched), key=lambda pair: (pair[1] == len(order), pair))
    return [
        _seated([order[place] for place in pair if place < len(order)], table)
        for table, pair in enumerate(places)
    ]


def _cost(one: History, other: History) -> int:
    # Of two who are owed the same seat, one must go without.
    shared = min(abs(one.seats), abs(other.seats)) if one.seats * other.seats > 0 else 0
    return (
        _REPEAT * min(one.met[other.seed], 2)
        + _UNEVEN_SEATS * (shared > 1)
        + _GAP * (one.half_points - other.half_points) ** 2
        + _SAME_SEAT * (shared == 1)
    )


def _seated(pair: list[History], table: int) -> tuple[int, ...]:
    """Where neither is owed the first seat, the leader has it at every other table."""
    turned = pair[::-1] if table % 2 else pair
    return tuple(one.seed for one in sorted(turned, key=lambda one: one.seats))
