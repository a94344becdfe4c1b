"""Ratings, intervals and lower bounds from a ledger."""

import math
from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.ledger import Ledger, read
from dropfour_server.ladder.model import ELO, Model, Results, log_likelihoods
from dropfour_server.ladder.precision import Floats, Indices, Precision, dot, sum_by

ANCHOR_RATING = 1500.0
Z_95 = 1.96

_MAX_WIDENING = 2  # What doubt about the anchor may multiply another player's interval by.
_BOUND_ODDS = 20
_BOUND_RANGE = 5000 / ELO
_BISECTIONS = 16


class Estimate(NamedTuple):
    """A name's current version. `interval` is a 95% half-width; `at_least` is for the unbeaten."""

    rating: float
    interval: float
    at_least: float | None
    version: str
    games: int


class Ratings(NamedTuple):
    players: dict[str, Estimate]
    first_move: float


def fit(ledger: Ledger, *, anchor: str) -> Ratings:
    """Rate every name, with `anchor` at 1500 or, where it has not played, the field around 1500."""
    if not ledger.names:
        return Ratings({}, 0.0)
    current = dict(zip(ledger.names, ledger.players.current, strict=True))
    pinned = current.get(anchor)
    model = Model(ledger)
    strengths, precision = model.most_likely()

    # Pinning by a shift, not a constraint, keeps a crowd's priors from dragging it to the anchor.
    origin = 0.0 if pinned is None else strengths[pinned]
    ratings = ANCHOR_RATING + ELO * (strengths - origin)
    intervals = Z_95 * ELO * np.sqrt(_variances(ledger, precision, pinned))

    entrants = ledger.entrants
    unbeaten = [row for row in current.values() if not entrants.losses[row] and row != pinned]
    margins = _margins(model.results, strengths, np.array(unbeaten, np.intp))
    bounds = dict(zip(unbeaten, (ratings[unbeaten] - ELO * margins).tolist(), strict=True))

    players = {
        name: Estimate(
            float(ratings[row]),
            float(intervals[row]),
            bounds.get(row),
            ledger.versions[row],
            entrants.games[row],
        )
        for name, row in current.items()
    }
    return Ratings(players, float(ELO * strengths[-1]))


def _variances(ledger: Ledger, precision: Precision, pinned: int | None) -> Floats:
    """Each entrant's variance against the anchor or, while that says little, against the field."""
    field = _field(precision)
    variances = precision.variances(field)
    if pinned is not None:
        offset = -field
        offset[pinned] += 1
        with_anchor = precision.solve(offset)
        with_anchor -= dot(field, with_anchor)
        from_anchor = variances - 2 * with_anchor + with_anchor[pinned]
        # Sampling error must not take a variance below what the entrant's own games allow.
        from_anchor = np.maximum(from_anchor, 1 / precision.diagonal)
        variances = np.minimum(from_anchor, _MAX_WIDENING**2 * variances)
        variances[pinned] = 0

    # A game of weight w adds w to the curvature, but only w squared to the noise.
    weight, squared = read(ledger.entrants.weight), read(ledger.entrants.squared_weight)
    noise = np.divide(squared, weight, out=np.ones_like(weight), where=weight > 0)
    from_games = precision.rows.totals(precision.weights * precision.rows.seated, second_sign=1)
    own = np.minimum(variances, from_games / precision.diagonal**2)
    entrants = len(noise)
    variances[:entrants] -= (1 - noise) * own[:entrants]
    return variances[:entrants]


def _field(precision: Precision) -> Floats:
    """Weights for an average of the best-measured player and their opponents.

    An average of everyone would pass on the doubt about players who have met nobody else.
    """
    rows = precision.rows
    information = precision.weights * rows.seated
    hub = rows.totals(information, second_sign=1)[:-1].argmax()
    met = (rows.first == hub) | (rows.second == hub)
    field = sum_by(rows.first[met] + rows.second[met] - hub, information[met], rows.size)
    field[hub] = field.max()
    return field / float(field.sum() or 1)


def _margins(results: Results, strengths: Floats, players: Indices) -> Floats:
    """How far each player must fall, all others fixed, to make their record 20 times less likely.

    For a record of nothing but wins, that is where it would have a 5% chance.
    """
    place = np.full(len(strengths), -1)
    place[players] = np.arange(len(players))
    sides = []
    for own, other, sign, points in (
        (results.first, results.second, 1, results.points),
        (results.second, results.first, -1, results.games - results.points),
    ):
        kept = place[own] >= 0
        gaps = strengths[own[kept]] - strengths[other[kept]] + sign * strengths[-1]
        sides.append((place[own[kept]], gaps, results.games[kept], points[kept]))
    owner, gaps, games, points = map(np.concatenate, zip(*sides, strict=True))

    def likelihood(fall: Floats) -> Floats:
        return sum_by(owner, log_likelihoods(gaps - fall[owner], games, points), len(players))

    margins, step = np.zeros(len(players)), _BOUND_RANGE
    threshold = likelihood(margins) - math.log(_BOUND_ODDS)
    for _ in range(_BISECTIONS):
        step /= 2
        margins += step * (likelihood(margins + step) > threshold)
    return margins
