"""Each player's rating from their own games, with their opponents as a joint fit has them.

This is quick for a few players however long the history, so it follows every result.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.evidence import Evidence
from dropfour_server.ladder.joint import TRUST_ROUNDS, JointFit, fit_jointly
from dropfour_server.ladder.ledger import NO_ROW, Ledger, read
from dropfour_server.ladder.model import ELO, SETTLED, TIE, Prior, derivatives, log_likelihoods
from dropfour_server.ladder.precision import Floats, Indices, sum_by
from dropfour_server.ladder.trust import Meetings

ANCHOR_RATING = 1500.0
Z_95 = 1.96

_BOUND_ODDS = 20
_BOUND_RANGE = 5000 / ELO
_MAX_STEPS = 50
# What it takes to be established: this many games, with few enough from any one opponent,
# against opponents whose own place in the field is known to within this standard deviation.
_ESTABLISHED_GAMES = 30
_GAMES_PER_OPPONENT = 10
_ESTABLISHED_SIGMA = 150


class Estimate(NamedTuple):
    """A name's current version. `interval` is a 95% half-width; `at_least` is for the unbeaten."""

    rating: float
    interval: float
    at_least: float | None
    version: str
    games: int
    proven: float = 0.0  # What luck cannot explain.
    provisional: bool = True


class Ratings(NamedTuple):
    players: dict[str, Estimate]
    first_move: float

    def in_order(self) -> list[str]:
        def place(name: str) -> tuple[bool, float, float, str]:
            estimate = self.players[name]
            return estimate.provisional, -estimate.proven, -estimate.rating, name

        return sorted(self.players, key=place)


def fit(ledger: Ledger, *, anchor: str, guarded: bool = True) -> Ratings:
    """Rate every name, with `anchor` at 1500 or, where it has not played, the field around 1500.

    Where no player can choose its opponents or enter twice, there is no need to be `guarded`.
    """
    if not ledger.names:
        return Ratings({}, 0.0)
    joint = fit_jointly(Evidence(ledger, anchor=anchor), guarded=guarded)
    players, _ = rate(ledger, joint, ledger.names, anchor=anchor, guarded=guarded)
    return Ratings(players, ELO * joint.first_move)


def rate(
    ledger: Ledger, joint: JointFit, names: Sequence[str], *, anchor: str, guarded: bool = True
) -> tuple[dict[str, Estimate], Floats]:
    """Return the estimates of `names`, and every entrant's strength with theirs brought up to date.

    `joint` may be older than the ledger.
    """
    players = np.array([ledger.player_rows[name] for name in names], np.intp)
    rows = read(ledger.players.current, players).astype(np.intp)
    evidence = Evidence(ledger, anchor=anchor, only=rows)
    strengths, inherited, in_field = (_extended(column, evidence.parent) for column in joint[:3])
    records = _Records(evidence, rows, strengths, joint.first_move)
    own, information, curvature = records.most_likely(guarded)

    # A game of weight w adds w to the curvature, but only w squared to the noise.
    weight, squared = read(ledger.entrants.weight, rows), read(ledger.entrants.squared_weight, rows)
    noise = np.divide(squared, weight, out=np.ones_like(weight), where=weight > 0)
    variances = np.maximum(inherited[rows] + 1 / curvature, 0.25 / curvature)
    variances -= (1 - noise) * np.minimum(variances, information / curvature**2)

    # The best of n versions is lucky n times as often as one, so it must clear n times the odds.
    log_odds = np.log(_BOUND_ODDS * np.maximum(1, read(ledger.players.tries, players)))
    margins = records.margins(own, noise * log_odds, start=np.sqrt(2 * log_odds / curvature))
    doubt = np.maximum(0, in_field[rows])
    is_established = records.varied_games() >= _ESTABLISHED_GAMES
    is_established &= doubt <= (_ESTABLISHED_SIGMA / ELO) ** 2

    # Pinning by a shift, not a constraint, keeps a crowd's priors from dragging it to the anchor.
    is_anchor = rows == evidence.anchor
    origin = 0.0 if evidence.anchor is None else strengths[evidence.anchor]
    ratings = ANCHOR_RATING + ELO * np.where(is_anchor, 0, own - origin)
    intervals = Z_95 * ELO * np.sqrt(variances) * ~is_anchor
    proven = ratings - ELO * np.sqrt(margins**2 + 2 * log_odds * doubt)
    is_unbeaten = (read(ledger.players.losses, players) == 0) & (weight > 0) & ~is_anchor
    estimates = map(
        Estimate,
        ratings.tolist(),
        intervals.tolist(),
        np.where(is_unbeaten, ratings - ELO * margins, np.array(None)).tolist(),
        [ledger.versions[row] or "" for row in rows],
        read(ledger.entrants.games, rows).tolist(),
        np.minimum(ratings, np.maximum(proven, 0)).tolist(),
        (~is_established).tolist(),
    )
    # Two who have met only each other would each move the whole way, so half is enough.
    strengths[rows] = (strengths[rows] + own) / 2
    return dict(zip(names, estimates, strict=True)), strengths


def _extended(values: Floats, parent: Indices) -> Floats:
    """An entrant who is newer than the values takes its parent's."""
    known, values = len(values), np.concatenate([values, np.zeros(len(parent) - len(values))])
    for row in range(known, len(parent)):
        if parent[row] != NO_ROW:
            values[row] = values[parent[row]]
    return values


class _Records:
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
        self._meetings = Meetings(self._own, opponents, self._games)
        self._start = strengths[rows]

        prior = Prior.of(evidence.parent)
        tied = np.concatenate([prior.children, prior.parents])
        to = np.concatenate([prior.parents, prior.children])
        self._precision = (prior.precision + TIE * np.bincount(tied, minlength=len(place) + 1))[
            rows
        ]
        self._centre = TIE * sum_by(tied, strengths[to], len(place))[rows] / self._precision

    def most_likely(self, guarded: bool) -> tuple[Floats, Floats, Floats]:
        """Each strength, the information in its games, and that with the prior's."""
        games, points = self._games, self._points
        weights = self._meetings.capped() if guarded else np.ones_like(games)
        own, information = self._climb(self._start, games * weights, points * weights)
        for _ in range(TRUST_ROUNDS * guarded):
            believed = self._meetings.believed(*derivatives(self._gaps(own), games, points))
            if np.array_equal(believed, weights):
                break
            weights = believed
            own, information = self._climb(own, games * weights, points * weights)
        self._believed = games * weights, points * weights
        return own, information, information + self._precision

    def margins(self, own: Floats, log_odds: Floats, *, start: Floats) -> Floats:
        """How far each strength must fall to make its record so much less likely.

        For a record of nothing but wins and odds of 20, that is where it would have a 5% chance.
        """
        gaps, (games, points) = self._gaps(own), self._believed
        threshold = self._totals(log_likelihoods(gaps, games, points)) - log_odds
        margins = np.minimum(start, _BOUND_RANGE)
        owner = self._own
        for _ in range(_MAX_STEPS):
            fallen = gaps - margins.take(owner)
            excess = sum_by(owner, log_likelihoods(fallen, games, points), len(own)) - threshold
            slope = sum_by(owner, derivatives(fallen, games, points)[0], len(own))
            is_open = np.bincount(owner, minlength=len(own)) > 0
            step = is_open * excess / np.maximum(slope, 1e-9)
            margins, before = np.clip(margins + step, 0, _BOUND_RANGE), margins
            # Lopsided records take the most steps, and the others need not wait for them.
            kept = (np.abs(margins - before) > 10 * SETTLED).take(owner)
            if not kept.any():
                break
            owner, gaps, games, points = owner[kept], gaps[kept], games[kept], points[kept]
        return margins

    def varied_games(self) -> Floats:
        counted = np.minimum(self._meetings.games, _GAMES_PER_OPPONENT)
        return sum_by(self._meetings.own, counted, len(self._start))

    def _climb(self, own: Floats, games: Floats, points: Floats) -> tuple[Floats, Floats]:
        for _ in range(_MAX_STEPS):
            slope, information = map(self._totals, derivatives(self._gaps(own), games, points))
            slope -= self._precision * (own - self._centre)
            step = slope / (information + self._precision)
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
