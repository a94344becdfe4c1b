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

    def __init__(self, own: Indices, opponent: Indices, games: Floats, size: int) -> None:
        self._size, names = size, int(opponent.max(initial=0)) + 1
        self._all_rows = len(games)
        order = np.argsort(keys := own * names + opponent)
        is_first = np.diff(keys.take(order), prepend=-1) != 0
        del keys  # A long history's arrays are large.
        met = np.cumsum(is_first) - 1
        totals = sum_by(met, games.take(order), int(is_first.sum()))
        owners = own.take(order[is_first])

        # Most meetings are too short to be capped or doubted, and need no more attention.
        is_long = totals > _BELIEVABLE
        self._short_games = sum_by(owners, totals * ~is_long, self._size)
        # With few opponents, each must be allowed a larger share.
        shares = np.minimum(_SHARES, (np.bincount(owners, minlength=self._size) + 1) / 2)
        in_long = is_long.take(met)
        self.rows: Indices = order[in_long]
        self._meeting = (np.cumsum(is_long) - 1).take(met[in_long])
        self._own, self._games = owners[is_long], totals[is_long]
        self._kept = np.minimum(1, self._caps(shares) / self._games)

    def capped(self) -> Floats:
        """A weight for each row, so that no opponent outweighs the rest."""
        return self._by_row(self._kept)

    def believed(self, surprise: Floats, information: Floats) -> Floats:
        """The same, lowered where the points in `rows` are far from what the ratings expect."""
        information = self._totals(information)
        # The 1 spares a single upset, which is no Gaussian's tail.
        sigma = np.sqrt(1 + information + (_MATCH_UP_SIGMA * information) ** 2)
        excess = np.maximum(1, np.abs(self._totals(surprise)) / sigma / _BELIEVABLE)
        return self._by_row(self._kept / excess**3)

    def count(self, most: Floats | float) -> Floats:
        """Each entrant's games, with at most so many from each long meeting."""
        return self._short_games + sum_by(self._own, np.minimum(self._games, most), self._size)

    def _caps(self, shares: Floats) -> Floats:
        caps = np.full(len(self._games), np.inf)
        for _ in range(_CAP_ROUNDS):
            caps = np.maximum(_FREE_GAMES, self.count(caps) / shares).take(self._own)
            if (self._games <= caps).all():
                break
        return caps

    def _totals(self, values: Floats) -> Floats:
        return sum_by(self._meeting, values, len(self._own))

    def _by_row(self, weights: Floats) -> Floats:
        by_row = np.ones(self._all_rows)
        by_row[self.rows] = weights.take(self._meeting)
        return by_row
