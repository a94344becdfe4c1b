"""The running count of games between A and B, who swap seats after every game."""

from collections import Counter
from typing import NamedTuple

from dropfour_bots.faults import Fault
from dropfour_client.games.statistics import EloEstimate, estimate
from dropfour_protocol.board import FORFEITS
from dropfour_protocol.messages import GameRecord
from dropfour_server.events.standings import Record

A, B = SIDES = (0, 1)


class Played(NamedTuple):
    """A game, and its place in the schedule from 0. A moves first in the even ones."""

    number: int
    record: GameRecord
    fault: Fault | None = None
    seed: int | None = None

    def seat(self, side: int) -> int:
        return (self.number + side) % 2

    def side(self, seat: int) -> int:
        return (self.number + seat) % 2

    def plies(self, side: int) -> range:
        """The moves that this side chose, the opening's left out."""
        first = self.record.opening
        return range(first + (first + self.seat(side)) % 2, len(self.record.moves), 2)

    @property
    def winner(self) -> int | None:
        return None if self.record.winner is None else self.side(self.record.winner)

    @property
    def forfeiter(self) -> int | None:
        return (
            1 - self.winner if self.winner is not None and self.record.reason in FORFEITS else None
        )

    @property
    def half_points(self) -> int:
        """A's."""
        return {A: 2, None: 1, B: 0}[self.winner]

    @property
    def fingerprint(self) -> int:
        """The same for a repeat: the same moves and result, with the same bots in the seats."""
        return hash((self.seat(A), self.record.moves, self.half_points))


class MatchTally(Record):
    """Add games in the schedule's order. Wins and losses are A's."""

    def __init__(self) -> None:
        super().__init__()
        self.first_player_wins = 0
        self.endings: Counter[str] = Counter()
        self.forfeits = [0, 0]
        self.pairs = [0, 0, 0, 0, 0]
        self.pairs_since_a_new_one = 0
        self._used_ms = [0.0, 0.0]
        self._turns = [0, 0]
        self._games_seen: set[int] = set()
        self._pairs_seen: set[int] = set()
        self._unpaired: Played | None = None

    def add(self, game: Played) -> None:
        record, forfeiter = game.record, game.forfeiter
        self.count(game.half_points / 2)
        self.first_player_wins += record.winner == 0
        self.endings[record.reason] += 1
        self._games_seen.add(game.fingerprint)
        for side in SIDES:
            self.forfeits[side] += side == forfeiter
            self._used_ms[side] += record.used_ms[game.seat(side)]
            self._turns[side] += len(game.plies(side)) + (side == forfeiter)
        if self._unpaired:
            self._add_pair(self._unpaired, game)
        self._unpaired = None if self._unpaired else game

    @property
    def distinct_games(self) -> int:
        return len(self._games_seen)

    @property
    def repeats_dominate(self) -> bool:
        return self.games > 0 and 2 * self.distinct_games <= self.games

    @property
    def weight(self) -> float:
        """The share of the pairs that were new. Repeats shape the score, but add no certainty."""
        return len(self._pairs_seen) / max(1, sum(self.pairs))

    def estimate(self) -> EloEstimate:
        return estimate(self.pairs, weight=self.weight)

    def ms_per_move(self, side: int) -> float:
        return self._used_ms[side] / max(1, self._turns[side])

    def _add_pair(self, first: Played, second: Played) -> None:
        self.pairs[first.half_points + second.half_points] += 1
        pair = hash((first.fingerprint, second.fingerprint))
        self.pairs_since_a_new_one = (self.pairs_since_a_new_one + 1) * (pair in self._pairs_seen)
        self._pairs_seen.add(pair)
