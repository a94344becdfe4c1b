"""One strength at a time, with everyone else's held still."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.evidence import Evidence
from dropfour_server.ladder.ledger import NO_ROW
from dropfour_server.ladder.model import ELO, SETTLED, TIE, Prior, derivatives, log_likelihoods
from dropfour_server.ladder.precision import Flags, Floats, Indices, sum_by
from dropfour_server.ladder.trust import TRUST_ROUNDS, Meetings

_BOUND_RANGE = 5000 / ELO
_MAX_STEPS = 50


class _Belief(NamedTuple):
    """A Gaussian prior on each strength."""

    centre: Floats
    precision: Floats

    def slope(self, own: Floats) -> Floats:
        return self.precision * (self.centre - own)

    def log_density(self, own: Floats) -> Floats:
        return -self.precision * (own - self.centre) ** 2 / 2


class OwnGames:
    """The games of some entrants, each from its own side. Arrays follow the order of `rows`."""

    def __init__(self, evidence: Evidence, rows: Indices, strengths: Floats, edge: float) -> None:
        place = np.full(evidence.size, NO_ROW)
        place[rows] = np.arange(len(rows))
        first, second, games, points = evidence.results
        is_human, sides = evidence.is_human, []
        for own, other, sign in ((first, second, 1), (second, first, -1)):
            kept = np.flatnonzero((place[own] != NO_ROW) & (is_human[own] | ~is_human[other]))
            own, other, won = own[kept], other[kept], points[kept]
            to_beat = strengths[other] - sign * edge
            won = won if sign > 0 else games[kept] - won
            sides.append((place[own], evidence.player[other], to_beat, games[kept], won))
        self._own, opponents, self._to_beat, self._games, self._points = map(
            np.concatenate, zip(*sides, strict=True)
        )
        self._meetings = Meetings(self._own, opponents, self._games, len(rows))
        self._start = strengths[rows]

        prior = Prior.of(evidence.parent)
        tied = np.concatenate([prior.children, prior.parents])
        to = np.concatenate([prior.parents, prior.children])
        precision = (prior.precision + TIE * np.bincount(tied, minlength=len(place) + 1))[rows]
        centre = TIE * sum_by(tied, strengths[to], len(place))[rows] / precision
        self._prior = _Belief(centre, precision)

    def most_likely(self, guarded: bool) -> tuple[Floats, Floats, Floats]:
        """Each strength, the information in its games, and that with the prior's."""
        games, points = self._games, self._points
        weights = self._meetings.capped() if guarded else np.ones_like(games)
        own, information = self._climb(self._start, games * weights, points * weights, self._prior)
        for _ in range(TRUST_ROUNDS * guarded):
            rows = self._meetings.rows
            record = self._gaps(own)[rows], games[rows], points[rows]
            believed = self._meetings.believed(*derivatives(*record))
            if np.array_equal(believed, weights):
                break
            weights = believed
            own, information = self._climb(own, games * weights, points * weights, self._prior)
        self._believed = games * weights, points * weights
        return own, information, information + self._prior.precision

    def margins(self, own: Floats, curvature: Floats, log_odds: Floats, *, wanted: Flags) -> Floats:
        """How far each strength must fall to make its record so much less likely.

        For a record of nothing but wins and odds of 20, that is where it would have a 5% chance.
        """
        no_belief = _Belief(np.zeros_like(own), np.zeros_like(own))
        return self._margins(own, curvature, log_odds, wanted, no_belief)

    def bounds_from(self, start: float, sigma: float, log_odds: Floats, *, wanted: Flags) -> Floats:
        """The lower bound of each strength, under a prior whose own lower bound is `start`.

        So it is `start` before any game, and each win raises it and each loss lowers it.
        """
        belief = _Belief(start + sigma * np.sqrt(2 * log_odds), np.full_like(log_odds, sigma**-2))
        own, information = self._climb(self._start, *self._believed, belief)
        return own - self._margins(own, information + belief.precision, log_odds, wanted, belief)

    def count(self, *, most_per_opponent: int) -> Floats:
        return self._meetings.count(most_per_opponent)

    def _margins(
        self, own: Floats, curvature: Floats, log_odds: Floats, wanted: Flags, belief: _Belief
    ) -> Floats:
        def totals(
            term: Callable[[Floats, Floats, Floats], Floats], fall: Floats, rows: Indices
        ) -> Floats:
            owner = self._own[rows]
            gaps = (own - fall)[owner] - self._to_beat[rows]
            return sum_by(owner, term(gaps, games[rows], points[rows]), len(own))

        games, points = self._believed
        rows = np.flatnonzero(wanted[self._own])
        threshold = totals(log_likelihoods, np.zeros_like(own), rows) - log_odds
        threshold += belief.log_density(own)
        margins = np.minimum(np.sqrt(2 * log_odds / curvature), _BOUND_RANGE)
        for _ in range(_MAX_STEPS):
            excess = totals(log_likelihoods, margins, rows) - threshold
            slope = totals(lambda *record: derivatives(*record)[0], margins, rows)
            excess += belief.log_density(own - margins)
            slope += belief.slope(own - margins)
            step = wanted * excess / np.maximum(slope, 1e-9)
            margins, before = np.clip(margins + step, 0, _BOUND_RANGE), margins
            # Lopsided records take the most steps, and the others need not wait for them.
            wanted = np.abs(margins - before) > 10 * SETTLED
            if not wanted.any():
                break
            rows = rows[wanted[self._own[rows]]]
        return margins

    def _climb(
        self, own: Floats, games: Floats, points: Floats, belief: _Belief
    ) -> tuple[Floats, Floats]:
        for _ in range(_MAX_STEPS):
            slope, information = map(self._totals, derivatives(self._gaps(own), games, points))
            step = (slope + belief.slope(own)) / (information + belief.precision)
            # Shortened like this, Newton's step cannot overshoot.
            own = own + np.sign(step) * np.log1p(np.abs(step))
            if np.abs(step).max() < 10 * SETTLED:
                break
        return own, information

    def _gaps(self, own: Floats) -> Floats:
        gaps: Floats = own.take(self._own) - self._to_beat
        return gaps

    def _totals(self, values: Floats) -> Floats:
        return sum_by(self._own, values, len(self._start))
