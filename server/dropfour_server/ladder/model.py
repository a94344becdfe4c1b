"""The Bradley-Terry posterior, in natural log-odds.

The unknowns are the entrants, and then the first-move edge.
"""

import math
from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.evidence import Results
from dropfour_server.ladder.ledger import NO_ROW
from dropfour_server.ladder.precision import Comparisons, Floats, Indices, Precision, dot

ELO = 400 / math.log(10)  # Elo points in one unit of log-odds.

# Standard deviations of the Gaussian priors, in Elo.
NEWCOMER_SIGMA = 1000
CHANGE_SIGMA = 350  # Between a version and its parent, or a player and their past self.
FIRST_MOVE_SIGMA = 100

TIE = (ELO / CHANGE_SIGMA) ** 2
SETTLED = 0.05 / ELO
_MAX_STEPS = 100


class Prior(NamedTuple):
    """A Gaussian for each unknown, and a tie from each of `children` to its parent."""

    centre: Floats
    precision: Floats
    children: Indices
    parents: Indices

    @classmethod
    def of(cls, parent: Indices) -> "Prior":
        newcomers = (parent == NO_ROW) * (ELO / NEWCOMER_SIGMA) ** 2
        precision = np.append(newcomers, (ELO / FIRST_MOVE_SIGMA) ** 2)
        children = np.flatnonzero(parent != NO_ROW)
        return cls(np.zeros_like(precision), precision, children, parent[children])


class Model:
    def __init__(self, results: Results, prior: Prior) -> None:
        self._results, self._prior = results, prior
        # Games come first among the rows; the ties between one player's selves follow.
        self._ties = np.full(len(prior.children), TIE)
        self._rows = Comparisons(
            np.concatenate([results.first, prior.children]),
            np.concatenate([results.second, prior.parents]),
            len(results.games),
            len(prior.centre),
        )

    def most_likely(self, start: Floats) -> tuple[Floats, Precision]:
        """Newton's method."""
        unknowns = start.copy()
        height = self._log_posterior(unknowns)
        for _ in range(_MAX_STEPS):
            slope, precision = self._derivatives(unknowns)
            step = precision.solve(slope)
            # Lopsided results can make a full step overshoot.
            while (is_large := np.abs(step).max() > SETTLED) and (
                new_height := self._log_posterior(unknowns + step)
            ) < height:
                step /= 2
            unknowns += step
            if not is_large:
                break
            height = new_height
        return unknowns, precision

    def _gaps(self, unknowns: Floats) -> tuple[Floats, Floats]:
        gaps, played = self._rows.gaps(unknowns), len(self._results.games)
        return gaps[:played], gaps[played:]

    def _log_posterior(self, unknowns: Floats) -> float:
        gaps, changes = self._gaps(unknowns)
        likelihood = log_likelihoods(gaps, self._results.games, self._results.points).sum()
        strayed = dot(self._prior.precision, (unknowns - self._prior.centre) ** 2)
        return float(likelihood - (dot(self._ties, changes**2) + strayed) / 2)

    def _derivatives(self, unknowns: Floats) -> tuple[Floats, Precision]:
        gaps, changes = self._gaps(unknowns)
        surprise, information = derivatives(gaps, self._results.games, self._results.points)
        slope = self._rows.totals(np.concatenate([surprise, -self._ties * changes]))
        slope -= self._prior.precision * (unknowns - self._prior.centre)
        weights = np.concatenate([information, self._ties])
        return slope, Precision(self._rows, weights, self._prior.precision)


def log_likelihoods(gaps: Floats, games: Floats, points: Floats) -> Floats:
    # This is `logaddexp(0, gaps)`, at a third of the cost.
    normaliser: Floats = np.maximum(gaps, 0) + np.log1p(np.exp(-np.abs(gaps)))
    return points * gaps - games * normaliser


def derivatives(gaps: Floats, games: Floats, points: Floats) -> tuple[Floats, Floats]:
    """The points beyond those expected, and the information in the games."""
    chance = (1 + np.tanh(gaps / 2)) / 2
    expected = games * chance
    return points - expected, expected * (1 - chance)
