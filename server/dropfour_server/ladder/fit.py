"""Each player's rating from their own games, with their opponents as a joint fit has them.

This is quick for a few players however long the history, so it follows every result.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.evidence import Evidence
from dropfour_server.ladder.joint import JointFit, fit_jointly
from dropfour_server.ladder.ledger import HALF_LIFE, NO_ROW, Ledger, read
from dropfour_server.ladder.model import ELO
from dropfour_server.ladder.own_games import OwnGames
from dropfour_server.ladder.precision import Floats, Indices

ANCHOR_RATING = 1500.0
NEWCOMER_RATING = 1000.0
LOWEST_SHOWN = 100
Z_95 = 1.96

_UNBEATEN_ODDS, _PROVEN_ODDS = 20, 50
_FADED_GAMES_PER_TRY = 2 * HALF_LIFE
# It takes this many games to be established, and one opponent cannot give them all.
_ESTABLISHED_GAMES = 30
_GAMES_PER_OPPONENT = 20
# Nor is anyone established whose opponents could be this far from where the field has them.
_MOST_DOUBT = (200 / ELO) ** 2
# How freely a provisional rating leaves NEWCOMER_RATING.
_NEWCOMER_SIGMA = 350 / ELO
# From this many games it moves over to the proven rating, so that it does not jump at the end.
_EARLY_GAMES = 10


class Estimate(NamedTuple):
    """A name's current version. `interval` is a 95% half-width; `at_least` is for the unbeaten."""

    rating: float
    interval: float
    at_least: float | None
    version: str
    games: int
    proven: float = 0.0  # What luck cannot explain.
    provisional: bool = True
    shown: float = NEWCOMER_RATING  # The one rating that people see. It orders the standings.


class Ratings(NamedTuple):
    players: dict[str, Estimate]
    first_move: float

    def in_order(self) -> list[str]:
        def place(name: str) -> tuple[bool, float, float, float, str]:
            estimate = self.players[name]
            return estimate.provisional, -estimate.shown, -estimate.proven, -estimate.rating, name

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
    estimates, strengths = rate_versions(ledger, joint, rows, anchor=anchor, guarded=guarded)
    return dict(zip(names, estimates, strict=True)), strengths


def rate_versions(
    ledger: Ledger, joint: JointFit, rows: Indices, *, anchor: str, guarded: bool = True
) -> tuple[list[Estimate], Floats]:
    """As `rate`, for the entrants in `rows`, whether or not they are their names' latest."""
    players = read(ledger.entrants.player, rows).astype(np.intp)
    evidence = Evidence(ledger, anchor=anchor, only=rows)
    strengths, inherited, in_field = (_extended(column, evidence.parent) for column in joint[:3])
    records = OwnGames(evidence, rows, strengths, joint.first_move)
    own, information, curvature = records.most_likely(guarded)

    # A game of weight w adds w to the curvature, but only w squared to the noise.
    weight, squared = read(ledger.entrants.weight, rows), read(ledger.entrants.squared_weight, rows)
    noise = np.divide(squared, weight, out=np.ones_like(weight), where=weight > 0)
    variances = np.maximum(inherited[rows] + 1 / curvature, 0.25 / curvature)
    variances -= (1 - noise) * np.minimum(variances, information / curvature**2)

    # The best of n tries is lucky n times as often as one, so it must clear n times the odds.
    tries = np.maximum(1, read(ledger.players.tries, players))
    log_odds = np.log(
        _PROVEN_ODDS * (tries + read(ledger.entrants.age, rows) / _FADED_GAMES_PER_TRY)
    )
    margins = records.margins(own, curvature, noise * log_odds, wanted=weight > 0)
    doubt = np.maximum(0, in_field[rows])
    counted, is_placed = records.count(most_per_opponent=_GAMES_PER_OPPONENT), doubt <= _MOST_DOUBT
    is_established = is_placed & (counted >= _ESTABLISHED_GAMES)

    # Pinning by a shift, not a constraint, keeps a crowd's priors from dragging it to the anchor.
    is_anchor = rows == evidence.anchor
    origin = 0.0 if evidence.anchor is None else strengths[evidence.anchor]
    ratings = ANCHOR_RATING + ELO * np.where(is_anchor, 0, own - origin)
    intervals = Z_95 * ELO * np.sqrt(variances) * ~is_anchor
    proven = ratings - ELO * np.sqrt(margins**2 + 2 * log_odds * doubt)
    shown = proven = np.minimum(ratings, np.maximum(proven, 0))
    if not is_established.all():
        # A few games prove next to nothing, so the proven rating of a newcomer would be 0.
        start = origin + (NEWCOMER_RATING - ANCHOR_RATING) / ELO
        early = records.bounds_from(start, _NEWCOMER_SIGMA, log_odds, wanted=~is_established)
        share = is_placed * np.interp(counted, (_EARLY_GAMES, _ESTABLISHED_GAMES), (0, 1))
        shown = share * proven + (1 - share) * (ANCHOR_RATING + ELO * (early - origin))
    is_unbeaten = (read(ledger.players.losses, players) == 0) & (weight > 0) & ~is_anchor
    at_least = ratings - ELO * records.margins(
        own, curvature, np.log(np.full(len(rows), _UNBEATEN_ODDS)), wanted=is_unbeaten
    )
    estimates = map(
        Estimate,
        ratings.tolist(),
        intervals.tolist(),
        np.where(is_unbeaten, at_least, np.array(None)).tolist(),
        [ledger.versions[row] or "" for row in rows],
        read(ledger.entrants.games, rows).tolist(),
        proven.tolist(),
        (~is_established).tolist(),
        np.maximum(shown, LOWEST_SHOWN).tolist(),
    )
    # Two who have met only each other would each move the whole way, so half is enough.
    strengths[rows] = (strengths[rows] + own) / 2
    return list(estimates), strengths


def _extended(values: Floats, parent: Indices) -> Floats:
    """An entrant who is newer than the values takes its parent's."""
    known, values = len(values), np.concatenate([values, np.zeros(len(parent) - len(values))])
    for row in range(known, len(parent)):
        if parent[row] != NO_ROW:
            values[row] = values[parent[row]]
    return values
