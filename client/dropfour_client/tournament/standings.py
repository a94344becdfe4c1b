"""From the games to the table: points decide the order, and the ladder's fit gives ratings."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from msgspec import Struct

from dropfour_bots.faults import Fault
from dropfour_client.display.words import describe_forfeits
from dropfour_client.games.statistics import share
from dropfour_client.tournament.failures import find_broken
from dropfour_client.tournament.logs import log_names
from dropfour_client.tournament.model import UNPLAYED, Check, Plan, PlayedGame, Strikes
from dropfour_client.tournament.wording import RETIREMENT, gist
from dropfour_server.events.competition import Competition
from dropfour_server.events.standings import Crosstable, Place, Record, rank
from dropfour_server.ladder.fit import fit
from dropfour_server.ladder.ledger import Entrant, Ledger, RatedGame

TIE_BREAK_LEGEND = (
    "A tie-break ordered entrants with equal points. H2H is the points won head to head among "
    "them; SB (Sonneborn-Berger) weighs each point by the total of the opponent who lost it."
)
_SWISS_LEGEND = (
    "A tie-break ordered entrants with equal points. BH (Buchholz) adds up the opponents' totals; "
    "SB (Sonneborn-Berger) weighs each point by the total of the opponent who lost it."
)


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
    score_low: float | None = None
    score_high: float | None = None
    mark: float | None = None  # Its share of a rubric's full marks, before any lateness.

    @property
    def order(self) -> tuple[bool, bool, float, float, int]:
        is_broken, is_unmarked = self.status == "broken", self.mark is None
        return is_broken, is_unmarked, -(self.mark or 0), -self.score, self.rank or 0

    @property
    def score_text(self) -> str:
        """From the points, since `score` is rounded already."""
        return f"{self.points / (self.games or 1):.1%}"

    @property
    def interval_text(self) -> str:
        return "" if self.score_low is None else f"{self.score_low:.0%} to {self.score_high:.0%}"

    @property
    def rating_text(self) -> str:
        if self.rating is None:
            return ""
        return (
            f"{self.rating}?" if self.at_least is not None else f"{self.rating} ± {self.interval}"
        )


class PartMark(Struct, frozen=True):
    """What an entry has earned from one part of a rubric.

    `weight` is the part's share of the whole grade, and `earned` the entry's share of the part.
    `how` is a sentence for the student, which names no other student.
    """

    name: str
    weight: float
    earned: float
    how: str


@dataclass(frozen=True)
class TournamentResults:
    """`rows` are in order. `tie_breaks` has the figures of each entrant that one placed."""

    plan: Plan
    rows: list[Row]
    table: Crosstable
    endings: Counter[str]
    tie_breaks: Mapping[str, str]
    confined_games: int = 0
    competition: Competition | None = None  # Unless everyone met in no order.
    live_terms: str = ""  # How a server's event was played, where the plan cannot say.
    # The entries whose grades are not certain, each with what the teacher must decide.
    doubts: Mapping[str, str] = field(default_factory=dict)
    # Each entry's mark for each part of the rubric, if there is one.
    marks: Mapping[str, Sequence[PartMark]] = field(default_factory=dict)

    @property
    def has_ratings(self) -> bool:
        """Whether ratings are shown. In a gauntlet, a rating would only say the score again."""
        return not self.plan.is_gauntlet

    @property
    def tie_break_legend(self) -> str:
        return _SWISS_LEGEND if self.plan.settings.format == "swiss" else TIE_BREAK_LEGEND

    @property
    def games(self) -> int:
        return self.endings.total()

    @property
    def has_results(self) -> bool:
        """A rubric may ask for no games at all."""
        return bool(self.games) or any(row.mark is not None and row.rank for row in self.rows)

    @property
    def scores(self) -> dict[str, float]:
        """The share of full marks that each entry has earned.

        Identical entries get the mean of their scores. These differ only by luck, as they do for
        a bot that thinks until its time is up.
        """
        scores = {name: record.score for name, record in self.table.records.items()}
        for name, marks in self.marks.items():
            scores[name] = math.fsum(mark.weight * mark.earned for mark in marks)
        for names in identical(self.plan, self.table):
            scores |= dict.fromkeys(names, fmean(scores[name] for name in names))
        return scores

    def counted(self, games: Iterable[PlayedGame]) -> Iterator[PlayedGame]:
        """A broken entry's games are void."""
        broken = {row.name for row in self.rows if row.status == "broken"}
        return (game for game in games if broken.isdisjoint(game.players))


def tabulate(
    plan: Plan,
    checks: Mapping[str, Check],
    games: Iterable[PlayedGame],
    *,
    tie_break: bool = False,
    competition: Competition | None = None,
    broken: Mapping[str, Fault] | None = None,
) -> TournamentResults:
    """`games` is read twice. A `competition` holds the same games, and decides the places."""
    broken = find_broken(checks, games) if broken is None else broken
    table = Crosstable(entry.name for entry in plan.entries)
    forfeits: dict[str, Counter[str]] = {name: Counter() for name in table.records}
    endings: Counter[str] = Counter()
    adapters = {entry.name: entry.adapter for entry in plan.entries if entry.adapted}
    in_adapter: dict[str, str] = {}
    strikes, ledger, seen = Strikes(), Ledger(), set[int]()
    confined = 0
    repeats: Counter[str] = Counter()
    for game in games:
        strikes.add(game)
        if not broken.keys().isdisjoint(game.players):
            continue
        endings[game.reason] += 1
        confined += game.confined
        for seat, name in enumerate(game.players):
            table.add(name, game.players[1 - seat], game.points(seat))
            if game.is_forfeited_by(seat):
                forfeits[name][game.reason] += 1
                if game.fault and game.fault.file == adapters.get(name):
                    in_adapter.setdefault(name, gist(game.fault))
        if game.reason != UNPLAYED:
            first, second = (Entrant(name, "", fades=False) for name in game.players)
            mark = hash((game.players, game.moves))
            ledger.add(RatedGame(first, second, game.winner, repeat=mark in seen))
            repeats.update(game.players * (mark in seen))
            # With one round, no two games have the same players in the same seats.
            if plan.settings.rounds > 1 or competition:
                seen.add(mark)

    byes = _byes(competition) if competition else {}
    if competition:
        table.records |= competition.table().records
    ratings, logs = fit(ledger, anchor="", guarded=False).players, log_names(plan.entries)
    pooled = {
        name: f"its grade is the mean score of {len(names)} identical entries"
        for names in (identical(plan, table) if plan.settings.is_graded and not plan.parts else ())
        if len({table.records[name].score for name in names}) > 1
        for name in names
    }
    rows = []
    for entry in plan.entries:
        name, tally = entry.name, forfeits[entry.name]
        row = Row(name=name, status="ok", runs_as=entry.kind, source=entry.source, log=logs[name])
        _fill(row, table.records[name], tally.total(), repeats[name])
        remarks = [entry.remark, checks[name].advice, byes.get(name), pooled.get(name)]
        row.note = "; ".join(
            filter(None, [describe_forfeits(tally), in_adapter.get(name), *remarks])
        )
        if fault := broken.get(name):
            row.status, row.note = "broken", "; ".join(filter(None, [gist(fault), *remarks]))
        elif strikes.is_retired(name) and tally[UNPLAYED]:
            row.status, row.note = "retired", f"{row.note}; {RETIREMENT}".lstrip("; ")
        elif entry.in_gauntlet:
            row.status = "gauntlet"
        if not plan.is_gauntlet and (estimate := ratings.get(name)):
            row.rating, row.interval = round(estimate.rating), round(estimate.interval)
            row.at_least = None if estimate.at_least is None else round(estimate.at_least)
        rows.append(row)

    if competition:
        places = competition.places(table, tie_break=tie_break)
    else:
        ranked = [e.name for e in plan.entries if table.records[e.name].games and not e.in_gauntlet]
        places = rank(table, ranked, tie_break=tie_break)
    for row in rows:
        row.rank = places[row.name].rank if row.name in places else None
    rows.sort(key=lambda r: (r.status == "broken", -table.records[r.name].score, r.rank or 0))
    if competition:
        rows.sort(key=lambda row: row.rank or len(places) + 1)
    tie_breaks = {name: text for name, place in places.items() if (text := _figures(place))}
    return TournamentResults(plan, rows, table, endings, tie_breaks, confined, competition)


def identical(plan: Plan, table: Crosstable) -> list[list[str]]:
    """The groups of entries that played with the same work."""
    groups = defaultdict(list)
    for entry in plan.entries:
        if entry.work and not entry.in_gauntlet and (table.records[entry.name].games or plan.parts):
            groups[entry.work].append(entry.name)
    return [names for names in groups.values() if len(names) > 1]


def _byes(competition: Competition) -> dict[str, str]:
    """Those that scored."""
    if competition.format != "swiss":
        return {}
    return {
        competition.entrants[meeting.seeds[0]]: f"its wins include a bye in round {number}"
        for number, meetings in enumerate(competition.rounds, 1)
        for meeting in meetings
        if len(meeting.seeds) == 1
    }


def _fill(row: Row, record: Record, forfeits: int, repeats: int) -> None:
    """A repeated game counts in the score, and adds no certainty."""
    row.wins, row.losses, row.draws = record.wins, record.losses, record.draws
    row.games, row.forfeits = record.games, forfeits
    row.points, row.score = record.points, round(record.score, 4)
    if record.games:
        _, low, high = share(record.points, record.games, distinct=record.games - repeats)
        row.score_low, row.score_high = round(low, 4), round(high, 4)


def _figures(place: Place) -> str:
    figures = {"H2H": place.head_to_head, "BH": place.buchholz, "SB": place.sonneborn_berger}
    return ", ".join(f"{kind} {n:.15g}" for kind, n in figures.items() if n is not None)
