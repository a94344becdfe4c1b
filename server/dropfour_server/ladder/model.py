"""The Bradley-Terry posterior of a ledger, in natural log-odds.

The unknowns are the entrants, then a past self for each entrant that fades, then the first-move
edge. What fades from a player's games passes to their past self, so the opponents keep those games:
a human's wins over a learner stand however much the learner plays afterwards.
"""

import math
from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.ledger import FADE, NO_PARENT, Ledger, read
from dropfour_server.ladder.precision import Comparisons, Floats, Indices, Precision, dot

ELO = 400 / math.log(10)  # Elo points in one unit of log-odds.

# Standard deviations of the Gaussian priors, in Elo.
NEWCOMER_SIGMA = 1000
CHANGE_SIGMA = 350  # Between a version and its parent, or a player and their past self.
FIRST_MOVE_SIGMA = 100

_NEGLIGIBLE_GAMES = 1e-6
_MAX_STEPS = 100
_SETTLED = 0.05 / ELO


class Results(NamedTuple):
    """Weighted games, and the first seat's points from them, between pairs of unknowns."""

    first: Indices
    second: Indices
    games: Floats
    points: Floats


class Model:
    def __init__(self, ledger: Ledger) -> None:
        parent = read(ledger.entrants.parent)
        fading = np.flatnonzero(read(ledger.entrants.age))
        past = np.arange(len(parent))
        past[fading] = len(parent) + np.arange(len(fading))
        size = len(parent) + len(fading) + 1
        self.results = results = _results(ledger, past)

        # Games come first among the rows; the ties between one player's selves follow.
        successors = np.flatnonzero(parent != NO_PARENT)
        self._ties = np.full(len(successors) + len(fading), (ELO / CHANGE_SIGMA) ** 2)
        self.rows = Comparisons(
            np.concatenate([results.first, successors, fading]),
            np.concatenate([results.second, parent[successors], past[fading]]),
            np.concatenate([np.ones_like(results.games), np.zeros_like(self._ties)]),
            size,
        )
        self._prior = np.zeros(size)
        self._prior[np.flatnonzero(parent == NO_PARENT)] = (ELO / NEWCOMER_SIGMA) ** 2
        self._prior[-1] = (ELO / FIRST_MOVE_SIGMA) ** 2

    def most_likely(self) -> tuple[Floats, Precision]:
        """Newton's method, always from zero so that the answer depends on the games alone."""
        unknowns = np.zeros(self.rows.size)
        height = self._log_posterior(unknowns)
        for _ in range(_MAX_STEPS):
            slope, precision = self._derivatives(unknowns)
            step = precision.solve(slope)
            # Lopsided results can make a full step overshoot.
            while (is_large := np.abs(step).max() > _SETTLED) and (
                new_height := self._log_posterior(unknowns + step)
            ) < height:
                step /= 2
            unknowns += step
            if not is_large:
                break
            height = new_height
        return unknowns, precision

    def _gaps(self, unknowns: Floats) -> tuple[Floats, Floats]:
        gaps, played = self.rows.gaps(unknowns), len(self.results.games)
        return gaps[:played], gaps[played:]

    def _log_posterior(self, unknowns: Floats) -> float:
        gaps, changes = self._gaps(unknowns)
        likelihood = log_likelihoods(gaps, self.results.games, self.results.points).sum()
        return float(likelihood - (dot(self._ties, changes**2) + dot(self._prior, unknowns**2)) / 2)

    def _derivatives(self, unknowns: Floats) -> tuple[Floats, Precision]:
        gaps, changes = self._gaps(unknowns)
        chance = (1 + np.tanh(gaps / 2)) / 2
        expected = self.results.games * chance
        surprise = np.concatenate([self.results.points - expected, -self._ties * changes])
        weights = np.concatenate([expected * (1 - chance), self._ties])
        slope = self.rows.totals(surprise) - self._prior * unknowns
        return slope, Precision(self.rows, weights, self._prior)


def log_likelihoods(gaps: Floats, games: Floats, points: Floats) -> Floats:
    return points * gaps - games * np.logaddexp(0, gaps)


def _results(ledger: Ledger, past: Indices) -> Results:
    """Share out each pair's totals among the present and past selves of its two players."""
    pairs, age = ledger.pairs, read(ledger.entrants.age)
    first, second = read(pairs.first).astype(np.intp), read(pairs.second).astype(np.intp)
    first_fade = FADE ** (age[first] - read(pairs.first_age))
    second_fade = FADE ** (age[second] - read(pairs.second_age))

    def shares(*totals: Floats) -> list[Floats]:
        whole, by_first, by_second, by_both = totals
        by_first, by_second = by_first * first_fade, by_second * second_fade
        by_both = by_both * first_fade * second_fade
        by_neither = whole - by_first - by_second + by_both
        return [by_both, by_first - by_both, by_second - by_both, by_neither]

    games = (pairs.games, pairs.games_by_first, pairs.games_by_second, pairs.games_by_both)
    points = (pairs.points, pairs.points_by_first, pairs.points_by_second, pairs.points_by_both)
    parts = []
    for part in map(
        Results,
        (first, first, past[first], past[first]),
        (second, past[second], second, past[second]),
        shares(*map(read, games)),
        shares(*map(read, points)),
    ):
        kept = part.games > _NEGLIGIBLE_GAMES
        parts.append([column[kept] for column in part])
    return Results(*map(np.concatenate, zip(*parts, strict=True)))
