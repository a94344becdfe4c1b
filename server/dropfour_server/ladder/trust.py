"""How far to believe a player's games against each opponent, who may be an accomplice."""

import numpy as np

from dropfour_server.ladder.precision import Floats, Indices, sum_by

# Beyond this many games, one opponent weighs at most a quarter of all of a player's games.
_FREE_GAMES = 20
_SHARES = 4
_CAP_ROUNDS = 8
# Honest bots have good and bad match-ups too, of about 50 Elo. This is in log-odds.
_MATCH_UP_SIGMA = 0.3
# In standard deviations. Beyond it, the stranger a record is, the less it moves a rating.
_BELIEVABLE = 2.5
TRUST_ROUNDS = 3  # Belief depends on the ratings, and they on it.


class Meetings:
    """Rows of games, grouped by an entrant and the opponent's name, whatever its version."""

    def __init__(self, own: Indices, opponent: Indices, games: Floats) -> None:
        names = int(opponent.max(initial=0)) + 1
        keys, self._meeting = np.unique(own * names + opponent, return_inverse=True)
        self.own: Indices = keys // names
        self.games = self._totals(games)
        self._kept = np.minimum(1, _caps(self.own, self.games) / self.games)

    def capped(self) -> Floats:
        """A weight for each row, so that no opponent outweighs the rest."""
        return self._kept.take(self._meeting)

    def believed(self, surprise: Floats, information: Floats) -> Floats:
        """The same, lowered where the points are far from what the ratings expect."""
        information = self._totals(information)
        # The 1 spares a single upset, which is no Gaussian's tail.
        sigma = np.sqrt(1 + information + (_MATCH_UP_SIGMA * information) ** 2)
        excess: Floats = np.maximum(1, np.abs(self._totals(surprise)) / sigma / _BELIEVABLE)
        return (self._kept / excess**3).take(self._meeting)

    def _totals(self, values: Floats) -> Floats:
        return sum_by(self._meeting, values, len(self.own))


def _caps(own: Indices, games: Floats) -> Floats:
    """The most games that each meeting may count for."""
    size = int(own.max(initial=0)) + 1
    # With few opponents, each must be allowed a larger share.
    shares = np.minimum(_SHARES, (np.bincount(own, minlength=size) + 1) / 2)
    caps = np.full(len(games), np.inf)
    for _ in range(_CAP_ROUNDS):
        counted = np.minimum(games, caps)
        caps = np.maximum(_FREE_GAMES, sum_by(own, counted, size) / shares).take(own)
        if (counted <= caps).all():
            break
    return caps
