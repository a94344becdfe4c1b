"""The curvature of the log posterior: Newton's steps, and how uncertain each rating is."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# From about 100 unknowns LAPACK starts threads, which spin for half a second on a busy machine.
DENSE_LIMIT = 90
_FEWEST_SAMPLES, _MOST_SAMPLES = 16, 64
_SAMPLED_ROWS = 1_000_000  # Samples times rows, where those limits allow.
_MAX_ITERATIONS = 500
_TOLERANCE = 1e-3


class Comparisons:
    """A sparse matrix whose row k picks out `x[first[k]] - x[second[k]]`.

    The first `played` rows are games, and add the last unknown: the first-move edge.
    """

    def __init__(self, first: Indices, second: Indices, played: int, size: int) -> None:
        self.first, self.second, self.played, self.size = first, second, played, size

    def gaps(self, unknowns: Floats) -> Floats:
        gaps = unknowns.take(self.first)
        gaps -= unknowns.take(self.second)
        gaps[: self.played] += unknowns[-1]
        return gaps

    def totals(self, values: Floats, *, second_sign: int = -1) -> Floats:
        """Add up a value per row for each unknown: by default, the transpose of `gaps`."""
        totals = sum_by(self.first, values, self.size)
        totals += second_sign * sum_by(self.second, values, self.size)
        totals[-1] = values[: self.played].sum()
        return totals


class Precision:
    """The matrix `rows.T @ diag(weights) @ rows + diag(prior)`."""

    def __init__(self, rows: Comparisons, weights: Floats, prior: Floats) -> None:
        self.rows, self.weights, self.prior = rows, weights, prior
        self.diagonal = rows.totals(weights, second_sign=1) + prior

    def solve(self, target: Floats) -> Floats:
        if self.rows.size <= DENSE_LIMIT:
            return np.asarray(np.linalg.solve(self._dense, target), np.float64)
        return self._conjugate_gradients(target)

    def variances(self, reference: Floats) -> Floats:
        """The variance of each `x[i] - reference @ x`."""
        if self.rows.size > DENSE_LIMIT:
            return self._sampled_variances(reference)
        covariance = np.linalg.inv(self._dense)
        shared = covariance @ reference
        return np.asarray(covariance.diagonal() - 2 * shared + dot(reference, shared), np.float64)

    @cached_property
    def _dense(self) -> Floats:
        rows, size = self.rows, self.rows.size
        half = -sum_by(rows.first * size + rows.second, self.weights, size * size)
        half = half.reshape(size, size)
        half[-1] = rows.totals(self.weights * (np.arange(len(self.weights)) < rows.played))
        matrix = half + half.T
        np.fill_diagonal(matrix, self.diagonal)
        return matrix

    def _conjugate_gradients(self, target: Floats) -> Floats:
        """Preconditioned by the diagonal."""
        solution, residual = np.zeros_like(target), target.copy()
        direction = residual / self.diagonal
        error = dot(residual, direction)
        good_enough = error * _TOLERANCE**2
        for _ in range(_MAX_ITERATIONS):
            if error <= good_enough:
                break
            image = self.rows.totals(self.weights * self.rows.gaps(direction))
            image += self.prior * direction
            step = error / dot(direction, image)
            solution += step * direction
            residual -= step * image
            scaled = residual / self.diagonal
            error, last_error = dot(residual, scaled), error
            direction = scaled + error / last_error * direction
        return solution

    def _sampled_variances(self, reference: Floats) -> Floats:
        """Rao-Blackwellised Monte Carlo, from a fixed seed so that a fit repeats.

        An unknown's variance given all the others is exact, and is nearly the whole for a player
        with varied opponents. Only the rest is estimated, from draws of the posterior.
        """
        rng = np.random.default_rng(0)
        own_share = 1 - reference
        row_scale, prior_scale = np.sqrt(self.weights), np.sqrt(self.prior)
        affordable = _SAMPLED_ROWS // (len(self.weights) + 1)
        samples = min(max(affordable, _FEWEST_SAMPLES), _MOST_SAMPLES)
        inherited = np.zeros_like(reference)
        for _ in range(samples):
            noise = self.rows.totals(row_scale * rng.standard_normal(len(row_scale)))
            noise += prior_scale * rng.standard_normal(len(prior_scale))
            draw = self.solve(noise)
            inherited += (draw - dot(reference, draw) - own_share * noise / self.diagonal) ** 2
        return own_share**2 / self.diagonal + inherited / samples


def sum_by(groups: Indices, values: Floats, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def dot(left: Floats, right: Floats) -> float:
    """Unlike `@`, this wakes no BLAS threads to spin beside the server."""
    return float(np.einsum("i,i", left, right))
