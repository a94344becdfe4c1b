"""What the three environments share."""

import numpy as np
from gymnasium import spaces

from dropfour_protocol import DropfourError, Rules


def observation_space(rules: Rules) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (rules.rows, rules.columns, 2), np.int8),
        action_mask=spaces.Box(0, 1, (rules.columns,), np.int8),
    )


def read_seat(seat: int | None) -> int | None:
    if seat not in (None, 0, 1):
        raise DropfourError(f"seat must be 0 (first), 1 (second) or None (either), not {seat!r}")
    return None if seat is None else int(seat)
