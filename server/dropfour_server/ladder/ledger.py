"""Running totals of the rated games: all that the ratings need, however long the history.

Totals live in flat arrays, one per column, so that no copy, resize or garbage collection holds the
GIL for long. Use a ledger from one thread at a time.
"""

import sys
import zlib
from array import array
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from dropfour_protocol.messages import HeadToHead

HALF_LIFE = 50  # In a fading player's own counted games.
FADE = 0.5 ** (1 / HALF_LIFE)
NO_PARENT = -1

_FORMAT = f"dropfour ledger 1 {sys.byteorder}\n".encode()


class Entrant(msgspec.Struct, frozen=True, gc=False):
    name: str
    version: str
    fades: bool


class RatedGame(msgspec.Struct, frozen=True, gc=False):
    """`winner` is a seat. A `repeat` of a game between the same two counts in the tallies only."""

    first: Entrant
    second: Entrant
    winner: int | None
    repeat: bool


class Tally(NamedTuple):
    wins: int
    losses: int
    draws: int


class _Players:
    """A row per name."""

    def __init__(self) -> None:
        self.current = array("i")  # The entrant of the latest game.
        self.wins = array("q")
        self.losses = array("q")
        self.draws = array("q")


class _Entrants:
    """A row per version of a name."""

    def __init__(self) -> None:
        self.player = array("i")
        self.parent = array("i")  # The version that this one followed.
        self.games = array("q")
        self.losses = array("q")
        self.age = array("q")  # How many times its games have faded.
        self.weight = array("d")
        self.squared_weight = array("d")


class _Pairs:
    """A row per two entrants in seat order. Results are the first seat's.

    Games and points are summed four ways: in full, faded as the first seat ages, as the second
    does, and as both do. A row fades only when it is written, and notes the ages at that time.
    """

    def __init__(self) -> None:
        self.first = array("i")
        self.second = array("i")
        self.wins = array("q")
        self.losses = array("q")
        self.draws = array("q")
        self.first_age = array("q")
        self.second_age = array("q")
        self.games = array("d")
        self.points = array("d")
        self.games_by_first = array("d")
        self.points_by_first = array("d")
        self.games_by_second = array("d")
        self.points_by_second = array("d")
        self.games_by_both = array("d")
        self.points_by_both = array("d")

    def count(self, row: int, points: float, first_age: int, second_age: int) -> None:
        first = FADE ** (first_age - self.first_age[row])
        second = FADE ** (second_age - self.second_age[row])
        self.first_age[row], self.second_age[row] = first_age, second_age
        self.games[row] += 1
        self.points[row] += points
        self.games_by_first[row] = self.games_by_first[row] * first + 1
        self.points_by_first[row] = self.points_by_first[row] * first + points
        self.games_by_second[row] = self.games_by_second[row] * second + 1
        self.points_by_second[row] = self.points_by_second[row] * second + points
        self.games_by_both[row] = self.games_by_both[row] * first * second + 1
        self.points_by_both[row] = self.points_by_both[row] * first * second + points


class Ledger:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.versions: list[str] = []
        self.players = _Players()
        self.entrants = _Entrants()
        self.pairs = _Pairs()
        self._player_rows: dict[str, int] = {}
        self._entrant_rows: dict[tuple[str, str], int] = {}
        # A small dict per first seat: one large dict would stall every thread while it grew.
        self._pair_rows: list[dict[int, int]] = []

    def add(self, game: RatedGame) -> None:
        first, second = self._enter(game.first), self._enter(game.second)
        pairs = self.pairs
        row = self._pair_rows[first].get(second)
        if row is None:
            row = self._pair_rows[first][second] = _add_row(pairs)
            pairs.first[row], pairs.second[row] = first, second

        if game.winner is None:
            points = 0.5
            pairs.draws[row] += 1
            self.players.draws[self.entrants.player[first]] += 1
            self.players.draws[self.entrants.player[second]] += 1
        elif game.winner == 0:
            points = 1.0
            pairs.wins[row] += 1
            self._beat(first, second)
        else:
            points = 0.0
            pairs.losses[row] += 1
            self._beat(second, first)

        if not game.repeat:
            pairs.count(row, points, self._age(first, game.first), self._age(second, game.second))

    def tally(self, name: str) -> Tally:
        """The results of all of a name's versions, repeats included."""
        row, players = self._player_rows.get(name), self.players
        if row is None:
            return Tally(0, 0, 0)
        return Tally(players.wins[row], players.losses[row], players.draws[row])

    def opponents(self, name: str) -> list[HeadToHead]:
        """The tally against each opponent, most games first."""
        if name not in self._player_rows:
            return []
        pairs, player = self.pairs, read(self.entrants.player)
        first, second = player[read(pairs.first)], player[read(pairs.second)]
        as_first, as_second = first == self._player_rows[name], second == self._player_rows[name]
        wins, losses, draws = read(pairs.wins), read(pairs.losses), read(pairs.draws)
        totals = np.zeros((len(self.names), 3), np.int64)
        for rows, others, results in (
            (as_first, second, (wins, losses, draws)),
            (as_second, first, (losses, wins, draws)),
        ):
            np.add.at(totals, others[rows], np.column_stack([result[rows] for result in results]))
        met = np.flatnonzero(totals.any(axis=1))
        found = [HeadToHead(self.names[row], *totals[row].tolist()) for row in met]
        return sorted(found, key=lambda met: (-met.wins - met.losses - met.draws, met.opponent))

    def to_bytes(self) -> bytes:
        labels = msgspec.msgpack.encode((self.names, self.versions))
        pieces = [zlib.compress(labels, 1), *(zlib.compress(part, 1) for part in self._columns())]
        return _FORMAT + msgspec.msgpack.encode(pieces)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Ledger":
        """Raise ValueError unless `data` is an undamaged checkpoint in today's format."""
        if not data.startswith(_FORMAT):
            raise ValueError("the ladder's checkpoint is in an unknown format")
        ledger = cls()
        try:
            labels, *pieces = msgspec.msgpack.decode(data[len(_FORMAT) :], type=list[bytes])
            ledger.names, ledger.versions = msgspec.msgpack.decode(zlib.decompress(labels))
            for column, piece in zip(ledger._columns(), pieces, strict=True):
                column.frombytes(zlib.decompress(piece))
        except (ValueError, msgspec.DecodeError, zlib.error) as error:
            raise ValueError("the ladder's checkpoint is damaged") from error
        ledger._index()
        return ledger

    def _enter(self, entrant: Entrant) -> int:
        row = self._entrant_rows.get((entrant.name, entrant.version))
        if row is None:
            row = self._add_entrant(entrant.name, entrant.version)
        self.players.current[self.entrants.player[row]] = row
        self.entrants.games[row] += 1
        return row

    def _add_entrant(self, name: str, version: str) -> int:
        player = self._player_rows.get(name)
        if player is None:
            player = self._player_rows[name] = _add_row(self.players)
            self.players.current[player] = NO_PARENT
            self.names.append(name)
        row = self._entrant_rows[name, version] = _add_row(self.entrants)
        self.entrants.player[row] = player
        self.entrants.parent[row] = self.players.current[player]
        self.versions.append(version)
        self._pair_rows.append({})
        return row

    def _beat(self, winner: int, loser: int) -> None:
        self.players.wins[self.entrants.player[winner]] += 1
        self.players.losses[self.entrants.player[loser]] += 1
        self.entrants.losses[loser] += 1

    def _age(self, row: int, entrant: Entrant) -> int:
        """Count a game for an entrant, and return its age."""
        entrants = self.entrants
        if entrant.fades:
            entrants.age[row] += 1
            entrants.weight[row] *= FADE
            entrants.squared_weight[row] *= FADE * FADE
        entrants.weight[row] += 1
        entrants.squared_weight[row] += 1
        return entrants.age[row]

    def _columns(self) -> "list[array[Any]]":
        tables = (self.players, self.entrants, self.pairs)
        return [column for table in tables for column in vars(table).values()]

    def _index(self) -> None:
        self._player_rows = {name: row for row, name in enumerate(self.names)}
        for row, version in enumerate(self.versions):
            self._entrant_rows[self.names[self.entrants.player[row]], version] = row
            self._pair_rows.append({})
        for row, first in enumerate(self.pairs.first):
            self._pair_rows[first][self.pairs.second[row]] = row


def read(column: "array[Any]") -> NDArray[Any]:
    """Copy a column: an array cannot grow while NumPy has a view of it."""
    return np.array(column)


def _add_row(table: object) -> int:
    for column in vars(table).values():
        column.append(0)
    return len(column) - 1
