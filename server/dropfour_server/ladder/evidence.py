"""A copy of a ledger's totals as arrays, which can be fitted while the ledger goes on.

What fades from a player's games passes to their past self, so the opponents keep those games: a
human's wins over a learner stand however much the learner plays afterwards.
"""

from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.ledger import FADE, NO_ROW, Ledger, read
from dropfour_server.ladder.precision import Flags, Floats, Indices

_NEGLIGIBLE_GAMES = 1e-6


class Results(NamedTuple):
    """Weighted games, and the first seat's points from them, between pairs of entrants."""

    first: Indices
    second: Indices
    games: Floats
    points: Floats

    def where(self, kept: Flags) -> "Results":
        return self if kept.all() else Results._make(column[kept] for column in self)

    def weighted(self, weights: Floats) -> "Results":
        return Results(self.first, self.second, self.games * weights, self.points * weights)


class Evidence:
    """The results of the entrants in `only`, or everyone's, and who each entrant is."""

    def __init__(self, ledger: Ledger, *, anchor: str, only: Indices | None = None) -> None:
        self.player = read(ledger.entrants.player)
        self.parent = read(ledger.entrants.parent)
        self.is_human: Flags = read(ledger.players.is_human).astype(bool)[self.player]
        self.size = len(self.player)
        anchor_row = ledger.player_rows.get(anchor)
        self.anchor = None if anchor_row is None else ledger.players.current[anchor_row]

        wanted = np.full(self.size, only is None)
        wanted[only] = True
        first, second = read(ledger.pairs.first), read(ledger.pairs.second)
        rows = np.flatnonzero(wanted.take(first) | wanted.take(second))
        self.results = _results(ledger, rows)


def _results(ledger: Ledger, rows: Indices) -> Results:
    pairs, has_aged = ledger.pairs, read(ledger.entrants.age) > 0
    whole = Results(
        read(pairs.first, rows).astype(np.intp),
        read(pairs.second, rows).astype(np.intp),
        read(pairs.games, rows).astype(np.float64),
        read(pairs.half_points, rows) / 2,
    )
    fades = has_aged.take(whole.first) | has_aged.take(whole.second)
    if fades.any():
        parts = [whole.where(~fades), *_shared_out(ledger, rows[fades], whole.where(fades))]
        whole = Results(*map(np.concatenate, zip(*parts, strict=True)))
    return whole.where(whole.games > _NEGLIGIBLE_GAMES)


def _shared_out(ledger: Ledger, rows: Indices, whole: Results) -> list[Results]:
    """Share out each pair's totals among the present and past selves of its two players."""
    places = read(ledger.pairs.faded, rows)
    is_written = places != NO_ROW

    def faded(column: str, unfaded: Floats) -> Floats:
        values = unfaded.copy()
        values[is_written] = read(getattr(ledger.faded, column), places[is_written])
        return values

    first, second, never = whole.first, whole.second, np.zeros(len(rows))
    first_fade = FADE ** (read(ledger.entrants.age, first) - faded("first_age", never))
    second_fade = FADE ** (read(ledger.entrants.age, second) - faded("second_age", never))

    def shares(total: str, unfaded: Floats) -> list[Floats]:
        by_first = faded(f"{total}_by_first", unfaded) * first_fade
        by_second = faded(f"{total}_by_second", unfaded) * second_fade
        by_both = faded(f"{total}_by_both", unfaded) * first_fade * second_fade
        by_neither = unfaded - by_first - by_second + by_both
        return [by_both, by_first - by_both, by_second - by_both, by_neither]

    past_first, past_second = read(ledger.entrants.past, first), read(ledger.entrants.past, second)
    parts = map(
        Results,
        (first, first, past_first, past_first),
        (second, past_second, second, past_second),
        shares("games", whole.games),
        shares("points", whole.points),
    )
    return [part.where(part.games > _NEGLIGIBLE_GAMES) for part in parts]
