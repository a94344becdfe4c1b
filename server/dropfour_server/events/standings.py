"""Points decide the order. Equal points share a rank, unless a tie-break parts them."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

_NOT_MET = -1


@dataclass
class Record:
    wins: int = 0
    losses: int = 0
    draws: int = 0

    def count(self, points: float) -> None:
        self.wins += points == 1
        self.losses += points == 0
        self.draws += 0 < points < 1

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def score(self) -> float:
        return self.points / (self.games or 1)


class Crosstable:
    """Everyone's record, and their points against each opponent."""

    def __init__(self, names: Iterable[str]) -> None:
        self.records = {name: Record() for name in names}
        self._numbers = {name: number for number, name in enumerate(self.records)}
        # A thousand entrants have a million cells.
        self._rows = {name: array("f", [_NOT_MET]) * len(self.records) for name in self.records}

    def add(self, name: str, opponent: str, points: float) -> None:
        """One side of a game, since both sides may lose one that was not played."""
        row, column = self._rows[name], self._numbers[opponent]
        row[column] = max(row[column], 0) + points
        self.records[name].count(points)

    def against(self, name: str, opponent: str) -> float | None:
        """None if they have not met."""
        points = self._rows[name][self._numbers[opponent]]
        return None if points == _NOT_MET else points


@dataclass(frozen=True)
class Place:
    """A tie-break's figure is given only where it parted this entrant from another."""

    rank: int
    head_to_head: float | None = None
    sonneborn_berger: float | None = None
    buchholz: float | None = None


def rank(
    table: Crosstable, names: Sequence[str], *, tie_break: bool = False, swiss: bool = False
) -> dict[str, Place]:
    """The places of `names`. Games against others in the table count, but they take no place."""
    places: dict[str, Place] = {}
    for first, tied in levels({name: table.records[name].points for name in names}, 1):
        if tie_break:
            places |= _break_tie(table, tied, first, swiss)
        else:
            places |= dict.fromkeys(tied, Place(first))
    return places


def _break_tie(table: Crosstable, tied: Sequence[str], first: int, swiss: bool) -> dict[str, Place]:
    places: dict[str, Place] = {}
    # In a Swiss, few of those who are level have met.
    figures = (_buchholz if swiss else _head_to_head)(table, tied)
    for start, still_tied in levels(figures, first):
        weighted = _sonneborn_berger(table, still_tied)
        for number, level in levels(weighted, start):
            for name in level:
                figure = figures[name] if len(still_tied) < len(tied) else None
                places[name] = Place(
                    number,
                    None if swiss else figure,
                    weighted[name] if len(level) < len(still_tied) else None,
                    figure if swiss else None,
                )
    return places


def levels(figures: Mapping[str, float], first: int) -> Iterator[tuple[int, list[str]]]:
    """Each group with equal figures, highest first, and the rank that it shares."""
    for _, group in groupby(sorted(figures, key=lambda name: -figures[name]), figures.get):
        level = list(group)
        yield first, level
        first += len(level)


def _head_to_head(table: Crosstable, tied: Sequence[str]) -> dict[str, float]:
    """The points taken from the others in the tie."""
    return {name: sum(table.against(name, other) or 0 for other in tied) for name in tied}


def _buchholz(table: Crosstable, tied: Sequence[str]) -> dict[str, float]:
    """The totals of the opponents met."""
    totals = [(other, record.points) for other, record in table.records.items()]
    return {
        name: sum(total for other, total in totals if table.against(name, other) is not None)
        for name in tied
    }


def _sonneborn_berger(table: Crosstable, tied: Sequence[str]) -> dict[str, float]:
    """The points taken from each opponent, times that opponent's total."""
    totals = [(other, record.points) for other, record in table.records.items()]
    return {
        name: sum((table.against(name, other) or 0) * total for other, total in totals)
        for name in tied
    }
