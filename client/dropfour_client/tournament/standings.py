"""From the games to the table: points decide the order, and the ladder's fit gives ratings."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec import Struct

from dropfour_client.display.words import with_interval
from dropfour_client.tournament.logs import log_names
from dropfour_client.tournament.model import UNPLAYED, Check, Plan, PlayedGame, Strikes
from dropfour_client.tournament.wording import RETIREMENT, gist
from dropfour_server.ladder.fit import fit
from dropfour_server.ladder.ledger import Entrant, Ledger, RatedGame

_TALLIES = {1.0: "wins", 0.5: "draws", 0.0: "losses"}
_FAULTS = {"timeout": "out of time", "illegal": "illegal move", "crashed": "crashed"}


class Row(Struct, kw_only=True):
    """The gradebook's columns, and the keys of `--json`."""

    rank: int | None = None
    name: str
    status: str
    points: float = 0.0
    score: float = 0.0
    games: int = 0
    wins: int = 0
    losses: int = 0
    draws: int = 0
    forfeits: int = 0
    rating: int | None = None
    interval: int | None = None
    at_least: int | None = None
    runs_as: str
    source: str
    log: str
    note: str = ""

    @property
    def rating_text(self) -> str:
        if self.at_least is not None:
            return f"≥ {self.at_least}"
        return "" if self.rating is None else with_interval(self.rating, self.interval)


@dataclass(frozen=True)
class TournamentResults:
    """`rows` are in order. `points[name][n]` is against the plan's entry n, or -1 if none met."""

    plan: Plan
    rows: list[Row]
    points: Mapping[str, "array[float]"]
    endings: Counter[str]

    @property
    def games(self) -> int:
        return self.endings.total()


def tabulate(
    plan: Plan, checks: Mapping[str, Check], games: Iterable[PlayedGame]
) -> TournamentResults:
    numbers = {entry.name: number for number, entry in enumerate(plan.entries)}
    tallies: dict[str, Counter[str]] = {name: Counter() for name in numbers}
    points = {name: array("f", [-1]) * len(numbers) for name in numbers}
    endings: Counter[str] = Counter()
    strikes, ledger, seen = Strikes(), Ledger(), set[int]()
    for game in games:
        endings[game.reason] += 1
        strikes.add(game)
        for seat, name in enumerate(game.players):
            opponent = numbers[game.players[1 - seat]]
            points[name][opponent] = max(points[name][opponent], 0) + game.points(seat)
            tallies[name][_TALLIES[game.points(seat)]] += 1
            if game.is_forfeited_by(seat):
                tallies[name].update(("forfeits", game.reason))
        if game.reason != UNPLAYED:
            first, second = (Entrant(name, "", fades=False) for name in game.players)
            mark = hash((game.players, game.moves))
            ledger.add(RatedGame(first, second, game.winner, repeat=mark in seen))
            # With one round, no two games have the same players in the same seats.
            if plan.settings.rounds > 1:
                seen.add(mark)

    ratings, logs = fit(ledger, anchor="").players, log_names(plan.entries)
    rows = []
    for entry in plan.entries:
        name, tally = entry.name, tallies[entry.name]
        row = Row(name=name, status="ok", runs_as=entry.kind, source=entry.source, log=logs[name])
        _fill(row, tally)
        faults = [f"{words} ×{tally[why]}" for why, words in _FAULTS.items() if tally[why]]
        row.note = "; ".join(filter(None, [", ".join(faults), entry.remark]))
        if problem := checks[name].problem:
            row.status, row.note = "broken", gist(problem)
        elif strikes.is_retired(name) and tally[UNPLAYED]:
            row.status, row.note = "retired", f"{row.note}; {RETIREMENT}".lstrip("; ")
        elif entry.in_gauntlet:
            row.status = "gauntlet"
        if estimate := ratings.get(name):
            row.rating, row.interval = round(estimate.rating), round(estimate.interval)
            row.at_least = None if estimate.at_least is None else round(estimate.at_least)
        rows.append(row)
    rows.sort(key=lambda row: (row.status == "broken", -row.points / (row.games or 1)))
    opponents = {entry.name for entry in plan.entries if entry.in_gauntlet}
    _rank([row for row in rows if row.games and row.name not in opponents])
    return TournamentResults(plan, rows, points, endings)


def _fill(row: Row, tally: Counter[str]) -> None:
    row.wins, row.losses, row.draws = tally["wins"], tally["losses"], tally["draws"]
    row.games, row.forfeits = row.wins + row.losses + row.draws, tally["forfeits"]
    row.points = row.wins + row.draws / 2
    row.score = round(row.points / (row.games or 1), 4)


def _rank(rows: list[Row]) -> None:
    """Equal points share a rank."""
    places: dict[float, int] = {}
    for place, row in enumerate(rows, 1):
        row.rank = places.setdefault(row.points, place)
