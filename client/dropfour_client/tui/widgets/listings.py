"""The columns of each table."""

import time
from collections.abc import Callable
from typing import NamedTuple

from textual.content import Content

from dropfour_client.display.standings import rank_cell, rating_cell
from dropfour_client.display.words import describe_ending, describe_rating, one_line
from dropfour_client.tui.widgets.table import Column, VirtualTable
from dropfour_protocol.messages import GameRecord, GameSummary, HeadToHead, Standing

_RECORD_WIDTH = 11
_SCALE = "   Strength 1000      2000      3000"
_SCALE_ZERO, _POINTS_PER_CELL = 3, 100


class Listed(NamedTuple):
    summary: GameSummary
    running: bool
    standings: tuple[Standing | None, ...] = (None, None)
    has_result: bool = False

    def rating_text(self, seat: int) -> str:
        """As the standings have it, since both are on one screen."""
        row = self.standings[seat]
        if row is None:
            return str(self.summary.ratings[seat] or "")
        return describe_rating(row)


def standings_table(own_name: str) -> VirtualTable[Standing]:
    def player(row: Standing) -> Content:
        light = ("● ", "$success") if row.online else ("○ ", "$quiet")
        style = "bold $accent" if row.name == own_name else ""
        return Content.assemble(light, (one_line(row.name), style))

    columns: list[Column[Standing]] = [
        Column("#", lambda row: _quiet(rank_cell(row)), 4, right=True),
        Column("Player", player),
        Column("", lambda row: _quiet(row.kind), 5),
        Column("Rating", rating_cell, 6, right=True),
        Column("W-L-D", _record, _RECORD_WIDTH, right=True, optional=True),
        Column(_SCALE, _interval_bar, len(_SCALE), optional=True),
    ]
    return VirtualTable(
        "Standings (? is unsure)",
        columns,
        key=lambda row: row.name,
        empty="Nobody found.",
        id="standings",
    )


def live_table() -> VirtualTable[Listed]:
    def side(seat: int) -> Callable[[Listed], Content]:
        return lambda row: Content.assemble(
            (one_line(row.summary.players[seat]), "bold" if row.summary.winner == seat else ""),
            " ",
            _quiet(row.rating_text(seat)),
        )

    def state(row: Listed) -> Content:
        if row.running:
            return Content.styled("● live", "$success")
        # One that is held under the cursor may have ended unseen.
        results = {0: "1st won", 1: "2nd won", None: "draw"}
        return _quiet(results[row.summary.winner] if row.has_result else "ended")

    columns: list[Column[Listed]] = [
        Column("First", side(0)),
        Column("Second", side(1)),
        Column("Discs", lambda row: str(row.summary.ply), 5, right=True, optional=True),
        Column("", state, 7, right=True),
    ]
    return VirtualTable(
        "Games", columns, key=lambda row: row.summary.game, empty="No games yet.", id="live"
    )


def opponents_table() -> VirtualTable[HeadToHead]:
    def score(row: HeadToHead) -> str:
        return f"{(row.wins + row.draws / 2) / max(1, row.wins + row.losses + row.draws):.0%}"

    columns: list[Column[HeadToHead]] = [
        Column("Opponent", lambda row: row.opponent),
        Column("W-L-D", _record, _RECORD_WIDTH, right=True),
        Column("Score", score, 5, right=True, optional=True),
    ]
    return VirtualTable(
        "Record", columns, key=lambda row: row.opponent, empty="None yet.", id="opponents"
    )


def history_table(name: str) -> VirtualTable[GameRecord]:
    def result(game: GameRecord) -> Content:
        if game.winner is None:
            return _quiet("none" if game.reason == "aborted" else "draw")
        won = game.players[game.winner] == name
        return Content.styled(*(("won", "$success") if won else ("lost", "$error")))

    def when(game: GameRecord) -> Content:
        return _quiet(time.strftime("%d %b %H:%M", time.localtime(game.ended_at)))

    columns: list[Column[GameRecord]] = [
        Column("Result", result, 6),
        Column("Opponent", lambda game: game.players[game.players[0] == name]),
        Column("Seat", lambda game: "first" if game.players[0] == name else "second", 6),
        Column("Ending", lambda game: describe_ending(game.reason, game.rules)),
        Column("Discs", lambda game: str(len(game.moves)), 5, right=True),
        Column("", lambda game: _quiet("rated" if game.rated else ""), 5, optional=True),
        Column("When", when, 12),
    ]
    return VirtualTable(
        "Games", columns, key=lambda game: game.game, empty="None yet.", id="history"
    )


def _interval_bar(row: Standing) -> Content:
    """Bars that overlap show at a glance whom the ladder cannot yet tell apart."""
    if not row.games:
        return Content()
    low, middle, high = (
        min(max(_SCALE_ZERO + round(rating / _POINTS_PER_CELL), 1), len(_SCALE) - 1)
        for rating in (row.rating - row.interval, row.rating, row.rating + row.interval)
    )
    return Content.styled(f"{' ' * low}{'─' * (middle - low)}●{'─' * (high - middle)}", "$primary")


def _record(row: Standing | HeadToHead) -> str:
    counts = (row.wins, row.losses, row.draws)
    if len(exact := "-".join(map(str, counts))) <= _RECORD_WIDTH:
        return exact
    return "-".join(f"{count / 1000:.0f}k" if count >= 1000 else str(count) for count in counts)


def _quiet(text: str) -> Content:
    return Content.styled(one_line(text), "$quiet")
