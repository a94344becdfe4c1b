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
NO_ROW = -1

_FORMAT = f"dropfour ledger 2 {sys.byteorder}\n".encode()


class Entrant(msgspec.Struct, frozen=True, gc=False):
    name: str
    version: str
    fades: bool
    is_human: bool = False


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
        self.current = array("i")  # The entrant of the latest game that rated it.
        self.tries = array("i")  # How many of its versions have been rated.
        self.is_human = array("b")
        self.wins = array("q")
        self.losses = array("q")
        self.draws = array("q")


class _Entrants:
    """A row per version of a name, and one for the past self of each version that fades."""

    def __init__(self) -> None:
        self.player = array("i")
        self.parent = array("i")  # The version that this one followed, or a past self's present.
        self.past = array("i")  # Its past self, or else itself.
        self.games = array("q")  # Those that rate it.
        self.age = array("q")  # How many times its games have faded.
        self.weight = array("d")
        self.squared_weight = array("d")


class _Pairs:
    """A row per two entrants in seat order. Results are the first seat's."""

    def __init__(self) -> None:
        self.first = array("i")
        self.second = array("i")
        self.faded = array("i")  # Its row in `_Faded`, once either entrant has aged.
        self.wins = array("I")
        self.losses = array("I")
        self.draws = array("I")
        self.games = array("I")  # These two leave out repeats.
        self.half_points = array("I")


class _Faded:
    """A pair's games and points, faded as the first seat ages, as the second does, and as both do.

    A row fades only when it is written, and notes the ages at that time.
    """

    def __init__(self) -> None:
        self.first_age = array("q")
        self.second_age = array("q")
        self.games_by_first = array("d")
        self.points_by_first = array("d")
        self.games_by_second = array("d")
        self.points_by_second = array("d")
        self.games_by_both = array("d")
        self.points_by_both = array("d")

    def begin(self, games: float, points: float) -> int:
        return _add_row(self, 0, 0, games, points, games, points, games, points)

    def count(self, row: int, points: float, first_age: int, second_age: int) -> None:
        first = FADE ** (first_age - self.first_age[row])
        second = FADE ** (second_age - self.second_age[row])
        self.first_age[row], self.second_age[row] = first_age, second_age
        self.games_by_first[row] = self.games_by_first[row] * first + 1
        self.points_by_first[row] = self.points_by_first[row] * first + points
        self.games_by_second[row] = self.games_by_second[row] * second + 1
        self.points_by_second[row] = self.points_by_second[row] * second + points
        self.games_by_both[row] = self.games_by_both[row] * first * second + 1
        self.points_by_both[row] = self.points_by_both[row] * first * second + points


class Ledger:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.versions: list[str | None] = []  # None for a past self.
        self.players = _Players()
        self.entrants = _Entrants()
        self.pairs = _Pairs()
        self.faded = _Faded()
        self.player_rows: dict[str, int] = {}
        self._entrant_rows: dict[tuple[int, str], int] = {}
        # By first seat, then second. Most versions never play again, so only those in use are here.
        self._pair_rows: dict[int, dict[int, int]] = {}

    def add(self, game: RatedGame) -> None:
        # A person chooses whom to play, and can lose on purpose, so the game does not rate a bot.
        rates_first = game.first.is_human or not game.second.is_human
        rates_second = game.second.is_human or not game.first.is_human
        first, second = self._enter(game.first, rates_first), self._enter(game.second, rates_second)
        row = self._pair_row(first, second)
        pairs, players, player = self.pairs, self.players, self.entrants.player

        if game.winner is None:
            pairs.draws[row] += 1
            players.draws[player[first]] += 1
            players.draws[player[second]] += 1
        else:
            (pairs.losses if game.winner else pairs.wins)[row] += 1
            players.wins[player[second if game.winner else first]] += 1
            players.losses[player[first if game.winner else second]] += 1

        if not game.repeat:
            if rates_first:
                self._weigh(first, game.first.fades)
            if rates_second:
                self._weigh(second, game.second.fades)
            self._count(row, half_points=1 if game.winner is None else 2 - 2 * game.winner)

    def tally(self, name: str) -> Tally:
        """The results of all of a name's versions, repeats included."""
        row, players = self.player_rows.get(name), self.players
        if row is None:
            return Tally(0, 0, 0)
        return Tally(players.wins[row], players.losses[row], players.draws[row])

    def version_tallies(self, name: str) -> dict[int, Tally]:
        """The results of each of a name's versions, by its row among the entrants."""
        pairs, tallies = self.pairs, {}
        wins, losses, draws = read(pairs.wins), read(pairs.losses), read(pairs.draws)
        for row in np.flatnonzero(read(self.entrants.player) == self.player_rows.get(name, NO_ROW)):
            first, second = read(pairs.first) == row, read(pairs.second) == row
            tallies[int(row)] = Tally(
                int(wins[first].sum() + losses[second].sum()),
                int(losses[first].sum() + wins[second].sum()),
                int(draws[first | second].sum()),
            )
        return tallies

    def opponents(self, name: str) -> list[HeadToHead]:
        """The tally against each opponent, most games first."""
        if name not in self.player_rows:
            return []
        pairs, player = self.pairs, read(self.entrants.player)
        first, second = player[read(pairs.first)], player[read(pairs.second)]
        as_first, as_second = first == self.player_rows[name], second == self.player_rows[name]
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
        ledger.player_rows = {name: row for row, name in enumerate(ledger.names)}
        for row, version in enumerate(ledger.versions):
            if version is not None:
                ledger._entrant_rows[ledger.entrants.player[row], version] = row
        return ledger

    def _enter(self, entrant: Entrant, is_rated: bool) -> int:
        players = self.players
        player = self.player_rows.get(entrant.name)
        if player is None:
            player = _add_row(players, NO_ROW, 0, entrant.is_human, 0, 0, 0)
            self.player_rows[entrant.name] = player
            self.names.append(entrant.name)
        current = players.current[player]
        row = self._entrant_rows.get((player, entrant.version))
        if row is None:
            row = self._add_entrant(player, entrant.version, parent=current)
            self._entrant_rows[player, entrant.version] = row
            self._pair_rows[row] = {}
        if row != current and (is_rated or not players.tries[player]):
            players.current[player] = row
            self._pair_rows.pop(current, None)
        if is_rated:
            players.tries[player] += not self.entrants.games[row]
            self.entrants.games[row] += 1
        return row

    def _add_entrant(self, player: int, version: str | None, *, parent: int) -> int:
        self.versions.append(version)
        return _add_row(self.entrants, player, parent, len(self.versions) - 1, 0, 0, 0, 0)

    def _pair_row(self, first: int, second: int) -> int:
        rows = self._pair_rows.get(first)
        if rows is None:
            found = np.flatnonzero(np.asarray(self.pairs.first) == first).tolist()
            rows = self._pair_rows[first] = {self.pairs.second[row]: row for row in found}
        if second not in rows:
            rows[second] = _add_row(self.pairs, first, second, NO_ROW, 0, 0, 0, 0, 0)
        return rows[second]

    def _weigh(self, row: int, fades: bool) -> None:
        entrants = self.entrants
        if fades:
            if not entrants.age[row]:
                entrants.past[row] = self._add_entrant(entrants.player[row], None, parent=row)
            entrants.age[row] += 1
            entrants.weight[row] *= FADE
            entrants.squared_weight[row] *= FADE * FADE
        entrants.weight[row] += 1
        entrants.squared_weight[row] += 1

    def _count(self, row: int, *, half_points: int) -> None:
        pairs, age = self.pairs, self.entrants.age
        ages = age[pairs.first[row]], age[pairs.second[row]]
        if any(ages):
            if pairs.faded[row] == NO_ROW:
                pairs.faded[row] = self.faded.begin(pairs.games[row], pairs.half_points[row] / 2)
            self.faded.count(pairs.faded[row], half_points / 2, *ages)
        pairs.games[row] += 1
        pairs.half_points[row] += half_points

    def _columns(self) -> "list[array[Any]]":
        tables = (self.players, self.entrants, self.pairs, self.faded)
        return [column for table in tables for column in vars(table).values()]


def read(column: "array[Any]", rows: NDArray[np.intp] | None = None) -> NDArray[Any]:
    """Copy a column, or some of its rows: an array cannot grow while NumPy has a view of it."""
    return np.array(column) if rows is None else np.asarray(column).take(rows)


def _add_row(table: object, *values: float) -> int:
    for column, value in zip(vars(table).values(), values, strict=True):
        column.append(value)
    return len(column) - 1
