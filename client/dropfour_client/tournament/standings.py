"""From the games to the table: points decide the order, and the ladder's fit gives ratings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from dropfour_bots.faults import Fault
from dropfour_client.display.words import describe_estimate, describe_forfeits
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

    @property
    def score_text(self) -> str:
        """From the points, since `score` is rounded already."""
        return f"{self.points / (self.games or 1):.1%}"

    @property
    def rating_text(self) -> str:
        if self.rating is None:
            return ""
        return describe_estimate(self.rating, self.interval, self.at_least)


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

    @property
    def tie_break_legend(self) -> str:
        return _SWISS_LEGEND if self.plan.settings.format == "swiss" else TIE_BREAK_LEGEND

    @property
    def games(self) -> int:
        return self.endings.total()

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
            # With one round, no two games have the same players in the same seats.
            if plan.settings.rounds > 1 or competition:
                seen.add(mark)

    byes = _byes(competition) if competition else {}
    if competition:
        table.records |= competition.table().records
    ratings, logs = fit(ledger, anchor="", guarded=False).players, log_names(plan.entries)
    rows = []
    for entry in plan.entries:
        name, tally = entry.name, forfeits[entry.name]
        row = Row(name=name, status="ok", runs_as=entry.kind, source=entry.source, log=logs[name])
        _fill(row, table.records[name], tally.total())
        remarks = [entry.remark, checks[name].advice, byes.get(name)]
        row.note = "; ".join(
            filter(None, [describe_forfeits(tally), in_adapter.get(name), *remarks])
        )
        if fault := broken.get(name):
            row.status, row.note = "broken", "; ".join(filter(None, [gist(fault), *remarks]))
        elif strikes.is_retired(name) and tally[UNPLAYED]:
            row.status, row.note = "retired", f"{row.note}; {RETIREMENT}".lstrip("; ")
        elif entry.in_gauntlet:
            row.status = "gauntlet"
        if estimate := ratings.get(name):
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


def _fill(row: Row, record: Record, forfeits: int) -> None:
    row.wins, row.losses, row.draws = record.wins, record.losses, record.draws
    row.games, row.forfeits = record.games, forfeits
    row.points, row.score = record.points, round(record.score, 4)


def _figures(place: Place) -> str:
    figures = {"H2H": place.head_to_head, "BH": place.buchholz, "SB": place.sonneborn_berger}
    return ", ".join(f"{kind} {n:.15g}" for kind, n in figures.items() if n is not None)
