"""The page: its standings as plain HTML, and its games as data for the script."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template
from typing import IO

import msgspec

from dropfour_client.display.words import counted, describe_ending
from dropfour_client.tournament.model import UNPLAYED, PlayedGame
from dropfour_client.tournament.standings import TIE_BREAK_LEGEND, Row, TournamentResults
from dropfour_client.tournament.wording import enforced, rules
from dropfour_protocol import format_moves

_SCRIPTS = ("data.js", "replay.js", "crosstable.js", "report.js")
_MEDALS = 3


def write_page(
    file: IO[bytes], standings: TournamentResults, games: Iterable[PlayedGame], title: str
) -> None:
    """Names reach the page only escaped, and the script reads them from there as text."""
    rows, scale = standings.rows, _scale(standings.rows)
    script = "\n".join(map(_asset, _SCRIPTS))
    endings = list(standings.endings)
    page = Template(_asset("page.html")).substitute(
        title=escape(title),
        rules=escape(rules(standings.plan)),
        enforced=escape(enforced(standings.confined_games, standings.games)),
        games=counted(standings.games, "game"),
        podium="".join(map(_medal, [row for row in rows if row.rank][:_MEDALS])),
        rows="\n".join(_row(row, scale, standings.tie_breaks.get(row.name)) for row in rows),
        tie_breaks=f'<p class="aside">{TIE_BREAK_LEGEND}</p>' if standings.tie_breaks else "",
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        endings=msgspec.json.encode(list(map(_ending, endings))).decode().replace("<", r"\u003c"),
    )
    before, after = page.split("<!-- games -->")
    places = {row.name: place for place, row in enumerate(rows)}
    file.write(before.encode())
    for game in games:
        first, second = (places[name] for name in game.players)
        halves = " ".join(str(int(2 * game.points(seat))) for seat in (0, 1))
        facts = f"{game.round} {endings.index(game.reason)} {game.opening}"
        file.write(f"{first} {second} {halves} {facts} {format_moves(game.moves)}\n".encode())
    file.write(after.encode())


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _ending(reason: str) -> str:
    return "not played" if reason == UNPLAYED else describe_ending(reason)


def _medal(row: Row) -> str:
    return (
        f'<li><span class="medal place-{row.rank}">{row.rank}</span>'
        f"<div><b><bdi>{escape(row.name)}</bdi></b>"
        f"<small>{row.points:g} of {row.games:,} points</small></div></li>"
    )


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


def _row(row: Row, scale: tuple[float, float], tie_break: str | None) -> str:
    badge = f' <span class="badge {row.status}">{row.status}</span>' * (row.status != "ok")
    remarks = [tie_break and f"Tie-break: {tie_break}", row.note]
    note = "".join(f"<small>{escape(text)}</small>" for text in remarks if text)
    return (
        f'<tr><td class="number">{row.rank or "–"}</td>'
        f'<td class="entrant"><button><bdi>{escape(row.name)}</bdi></button>{badge}{note}</td>'
        f'<td class="number points">{row.points:g}</td>'
        f'<td class="number">{row.score:.1%}</td>'
        f'<td class="number wide">{row.wins}–{row.losses}–{row.draws}</td>'
        f'<td class="number">{row.rating_text}</td>'
        f'<td class="chart wide">{_interval(row, scale)}</td></tr>'
    )
