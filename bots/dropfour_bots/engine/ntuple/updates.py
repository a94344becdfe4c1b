"""Moving weights, each at a rate of its own: fast while its errors agree, slow once they cancel."""

import numpy as np

from dropfour_bots.engine.kernel import inlined, kernel
from dropfour_bots.engine.ntuple.method import COHERENCE_SLOPE, NEGLIGIBLE_ERROR, ONE
from dropfour_bots.engine.ntuple.tuples import Errors, Indices, Weights

from .reading import READINGS, value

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
def teach(weights: Weights, errors: Errors, indices: Indices, target: float, step: float) -> None:
    """Move the position's value for the first player towards `target`."""
    guess = value(weights, indices)
    error = np.float32((target - guess) * (1 - guess * guess))
    if abs(error) < NEGLIGIBLE_ERROR:
        return
    # Three loops, so that the arithmetic is apart from the scattered reads and writes.
    sums, sizes = np.empty(READINGS, np.float32), np.empty(READINGS, np.float32)
    for reading in range(READINGS):
        sums[reading], sizes[reading] = errors[indices[reading], 0], errors[indices[reading], 1]
    one, slope, scale = np.float32(1), np.float32(COHERENCE_SLOPE), np.float32(step * error * ONE)
    for reading in range(READINGS):
        # Another thread may have changed one sum and not yet the other.
        coherence = min(abs(sums[reading]) / sizes[reading], one) if sizes[reading] > 0 else one
        sums[reading] = np.rint(scale * _exp(slope * (coherence - one)))
    for reading in range(READINGS):
        index = indices[reading]
        weights[index] += np.int32(sums[reading])
        errors[index, 0] += error
        errors[index, 1] += abs(error)
