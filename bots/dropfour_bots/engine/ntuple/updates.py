"""Moving weights, each at a rate of its own: fast while its errors agree, slow once they cancel."""

import numpy as np

from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.ntuple.method import COHERENCE_SLOPE
from dropfour_bots.engine.ntuple.reading import ONE, Errors, Indices, Weights
from dropfour_bots.engine.ntuple.tuples import READINGS

_SQUARINGS = 3


@inlined
def _exp(power: np.float32) -> np.float32:
    """Good to five digits from -2.7 to 0. Unlike the library's, it can be vectorised."""
    small, total = power / np.float32(1 << _SQUARINGS), np.float32(1)
    for term in range(6, 0, -1):
        total = np.float32(1) + total * small * np.float32(1 / term)
    for _ in range(_SQUARINGS):
        total *= total
    return total


@kernel
def move_weights(weights: Weights, errors: Errors, indices: Indices, change: float) -> None:
    """Add `change` to each of a position's weights, times that weight's rate."""
    # Three loops, so that the arithmetic is apart from the scattered reads and writes.
    sums, sizes = np.empty(READINGS, np.float32), np.empty(READINGS, np.float32)
    for reading in range(READINGS):
        sums[reading], sizes[reading] = errors[indices[reading], 0], errors[indices[reading], 1]
    one, slope, scale = np.float32(1), np.float32(COHERENCE_SLOPE), np.float32(change * ONE)
    for reading in range(READINGS):
        coherence = abs(sums[reading]) / sizes[reading] if sizes[reading] > 0 else one
        sums[reading] = np.rint(scale * _exp(slope * (coherence - one)))
    for reading in range(READINGS):
        weights[indices[reading]] += np.int32(sums[reading])


@kernel
def record_error(errors: Errors, indices: Indices, error: float) -> None:
    signed, size = np.float32(error), np.float32(abs(error))
    for reading in range(READINGS):
        errors[indices[reading], 0] += signed
        errors[indices[reading], 1] += size
