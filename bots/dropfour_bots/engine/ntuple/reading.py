"""Valuing positions. A position is its `indices`: where each reading finds its weight."""

import math

import numpy as np

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.ntuple.method import ONE
from dropfour_bots.engine.ntuple.tuples import Indices, Weights, count_tuples

from .. import RULES

# Each tuple reads the position, and then its mirror image.
READINGS = 2 * count_tuples(RULES)


@inlined
def copy(indices: Indices, to: Indices) -> None:
    for reading in range(READINGS):
        to[reading] = indices[reading]


@inlined
def advance(indices: Indices, step: Indices) -> None:
    """Add a disc, whose `step` is from the network's layout."""
    for reading in range(READINGS):
        indices[reading] += step[reading]


@inlined
def value(weights: Weights, indices: Indices) -> float:
    """For the first player, from -1 to 1."""
    total = np.int32(0)
    for reading in range(READINGS):
        total = np.int32(total + weights[indices[reading]])
    return _tanh(total / ONE)


@inlined
def value_after(weights: Weights, indices: Indices, step: Indices) -> float:
    """The value with one more disc."""
    total = np.int32(0)
    for reading in range(READINGS):
        total = np.int32(total + weights[np.uint32(indices[reading] + step[reading])])
    return _tanh(total / ONE)


@inlined
def _tanh(total: float) -> float:
    """Three times as fast as the library's."""
    return 1 - 2 / (1 + math.exp(2 * total))
