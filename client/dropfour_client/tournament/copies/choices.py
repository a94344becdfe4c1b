"""The moves that entries chose, and how often two chose the same one in the same position."""

from collections.abc import Container, Iterable
from itertools import combinations
from random import Random
from statistics import median
from typing import NamedTuple

from dropfour_client.tournament.model import PlayedGame

LEAST_POSITIONS = 10
# Two entries' games begin alike, and soon part.
_PLIES_AFTER_OPENING = 8
_MOST_POSITIONS = 2_000
_SAMPLED_ENTRIES = 60


class Agreement(NamedTuple):
    same: int
    positions: int

    @property
    def share(self) -> float | None:
        return self.same / self.positions if self.positions >= LEAST_POSITIONS else None


class Choices:
    """The moves that entries chose. `columns` has each one's first choice, by the moves before.

    The positions are those soon after the opening, and any with a number of discs in `also`.
    """

    def __init__(
        self, names: Iterable[str], games: Iterable[PlayedGame], also: Container[int] = ()
    ) -> None:
        self._also = also
        self.columns: dict[str, dict[bytes, int]] = {name: {} for name in names}
        self._used_ms = dict.fromkeys(self.columns, 0.0)
        self._moves = dict.fromkeys(self.columns, 0)
        for game in games:
            for seat, name in enumerate(game.players):
                if name in self.columns and len(self.columns[name]) < _MOST_POSITIONS:
                    self._add(game, seat, name)

    def move_ms(self, name: str) -> float:
        return self._used_ms[name] / max(1, self._moves[name])

    def agreement(self, name: str, other: str) -> Agreement:
        ours, theirs = self.columns[name], self.columns[other]
        both = ours.keys() & theirs.keys()
        return Agreement(sum(ours[position] == theirs[position] for position in both), len(both))

    def usual_agreement(self) -> float | None:
        """The median among pairs of entries. A large class is sampled."""
        names = [name for name, columns in self.columns.items() if columns]
        sample = Random(0).sample(names, min(len(names), _SAMPLED_ENTRIES))
        shares = (self.agreement(*pair).share for pair in combinations(sample, 2))
        known = [share for share in shares if share is not None]
        return median(known) if known else None

    def _add(self, game: PlayedGame, seat: int, name: str) -> None:
        self._used_ms[name] += game.used_ms[seat]
        self._moves[name] += game.moves_by(seat)
        moves = bytes(game.moves)
        for ply in range(game.opening + (game.opening + seat) % 2, len(moves), 2):
            if ply < game.opening + _PLIES_AFTER_OPENING or ply in self._also:
                self.columns[name].setdefault(moves[:ply], moves[ply])
