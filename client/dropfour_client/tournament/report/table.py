"""The podium and the standings, as plain HTML that reads with no script."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from html import escape
from itertools import groupby

from dropfour_client.display.words import counted
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.standings import Row, TournamentResults
from dropfour_client.tournament.wording import cause_of

_MEDALS = 3
_KNOCKOUT_STEPS = ("Won the final", "Reached the final", "Reached the semi-finals")
_NAMES_ON_A_STEP = 8
_FAULTS_SHOWN = 3


def podium(rows: list[Row], *, by_points: bool = True) -> str:
    """Those who share a place share its step."""
    placed = (row for row in rows if row.rank and row.rank <= _MEDALS)
    steps = groupby(placed, lambda row: row.rank)
    return "".join(_step([*sharing], by_points) for _, sharing in steps)


def table_rows(standings: TournamentResults, games: Iterable[PlayedGame]) -> str:
    scale, faults = _scale(standings.rows), _faults(games)

    def last_cells(row: Row) -> str:
        if standings.has_ratings:
            chart = _interval(row, scale)
            return f'<td class="number">{row.rating_text}</td><td class="chart">{chart}</td>'
        mark = "" if row.mark is None else f"{row.mark:.1%}"
        return f'<td class="number">{mark}</td>' * bool(standings.plan.parts)

    ties = standings.tie_breaks
    return "\n".join(
        _row(row, last_cells(row), _remarks(row, ties.get(row.name), faults[row.name]))
        for row in standings.rows
    )


def last_headings(standings: TournamentResults) -> str:
    """Of the columns that only some tournaments have."""
    if standings.has_ratings:
        return '<th class="number">Rating</th><th class="chart">95% interval</th>'
    return '<th class="number">Rubric</th>' * bool(standings.plan.parts)


def _step(rows: list[Row], by_points: bool) -> str:
    first, more = rows[0], len(rows) - _NAMES_ON_A_STEP
    names = "".join(f"<b><bdi>{escape(row.name)}</bdi></b>" for row in rows[:_NAMES_ON_A_STEP])
    names += f"<b>and {more:,} more</b>" * (more > 0)
    points = f"{first.points:g} of {first.games:,} points{' each' * (len(rows) > 1)}"
    if first.mark is not None:
        points = f"{first.mark:.1%} of the rubric's marks"
    if not by_points:
        points = _KNOCKOUT_STEPS[(first.rank or 1) - 1]
    return (
        f'<li><span class="medal place-{first.rank}">{first.rank}</span>'
        f"<div>{names}<small>{points}</small></div></li>"
    )


def _faults(games: Iterable[PlayedGame]) -> defaultdict[str, Counter[str]]:
    """Each entrant's errors. Those from one line are one, though their messages differ."""
    wordings: dict[tuple[object, ...], str] = {}
    faults: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        if (fault := game.fault) and game.winner is not None and fault.kind != "timeout":
            name = game.players[1 - game.winner]
            place = name, fault.kind, fault.file, fault.line
            faults[name][wordings.setdefault(place, cause_of(fault))] += 1
    return faults


def _remarks(row: Row, tie_break: str | None, faults: Counter[str]) -> list[str]:
    errors = [f"{text} ×{count:,}" for text, count in faults.most_common(_FAULTS_SHOWN)]
    if len(faults) > _FAULTS_SHOWN:
        errors.append(f"and {counted(len(faults) - _FAULTS_SHOWN, 'other error')}")
    has_failed = row.forfeits or row.status == "broken"
    remarks = [
        f"Tie-break: {tie_break}" if tie_break else "",
        row.note,
        *errors,
        f"Log: {row.log}" if row.log and has_failed else "",
    ]
    return [*filter(None, remarks)]


def _scale(rows: list[Row]) -> tuple[float, float]:
    """The ends of the ratings' chart: every rating, and room for a typical interval."""
    ratings = [row.rating for row in rows if row.rating is not None] or [0]
    intervals = sorted(row.interval for row in rows if row.interval) or [1]
    margin = intervals[len(intervals) // 2]
    return min(ratings) - margin, max(ratings) + margin


def _interval(row: Row, scale: tuple[float, float]) -> str:
    if row.rating is None or row.interval is None:
        return ""
    low, high = scale
    ends = row.rating - row.interval, row.rating + row.interval
    if row.at_least is not None:
        ends = row.at_least, round(high)
    left, right, middle = (
        min(max(100 * (value - low) / (high - low), 0), 100) for value in (*ends, row.rating)
    )
    return (
        f'<div class="range"><i style="left:{left:.1f}%;width:{right - left:.1f}%"></i>'
        f'<b style="left:{middle:.1f}%"></b></div>'
    )


def _row(row: Row, last: str, remarks: list[str]) -> str:
    badges = f' <span class="badge {row.status}">{row.status}</span>' * (row.status != "ok")
    if row.forfeits:
        badges += f' <span class="badge forfeits">{counted(row.forfeits, "forfeit")}</span>'
    notes = "".join(f"<small>{escape(text)}</small>" for text in remarks)
    return (
        f'<tr><td class="number rank">{row.rank or "–"}</td>'
        f'<td class="entrant"><a><bdi>{escape(row.name)}</bdi></a>{badges}{notes}</td>'
        f'<td class="number points">{row.points:g}</td>'
        f'<td class="number score">{row.score_text}</td>'
        f'<td class="number record">{row.wins}–{row.losses}–{row.draws}</td>{last}</tr>'
    )
