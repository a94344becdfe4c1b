"""The columns of the events' tables."""

from collections.abc import Callable

from textual.content import Content

from dropfour_client.display.events import FORMAT_NAMES, describe_state
from dropfour_client.display.words import one_line
from dropfour_client.tui.widgets.table import Column, VirtualTable
from dropfour_protocol.messages import EventRow, EventSummary, Pairing

_STATE_STYLES = {"running": "$success", "open": "$accent"}


def events_table() -> VirtualTable[EventSummary]:
    def state(event: EventSummary) -> Content:
        style = _STATE_STYLES.get(event.state, "$quiet")
        return Content.styled(one_line(describe_state(event)), style)

    columns: list[Column[EventSummary]] = [
        Column("#", lambda event: str(event.event), 3, right=True),
        Column("Event", lambda event: event.terms.title),
        Column("Format", lambda event: FORMAT_NAMES[event.terms.format], 11),
        Column("Entrants", lambda event: str(event.entrants), 8, right=True),
        Column("", state),
    ]
    empty = "None yet. The operator holds one with `dropfour event create`."
    return VirtualTable("Events", columns, key=lambda one: str(one.event), empty=empty, id="events")


def entrants_table(own_name: str) -> VirtualTable[EventRow]:
    def entrant(row: EventRow) -> Content:
        style = "bold $accent" if row.name == own_name else "" if row.status == "in" else "$quiet"
        status = " (withdrawn)" * (row.status == "withdrawn")
        return Content.styled(one_line(row.name) + status, style)

    columns: list[Column[EventRow]] = [
        Column("#", lambda row: str(row.rank) if row.seed else "", 3, right=True),
        Column("Entrant", entrant),
        Column("Pts", lambda row: f"{row.points:g}" if row.seed else "", 5, right=True),
        Column("W-L-D", lambda row: f"{row.wins}-{row.losses}-{row.draws}", 8, True, optional=True),
    ]
    return VirtualTable(
        "Entrants", columns, key=lambda row: row.name, empty="Nobody yet.", id="entrants"
    )


def pairings_table() -> VirtualTable[Pairing]:
    def side(index: int) -> Callable[[Pairing], Content]:
        return lambda pairing: Content.styled(
            one_line((*pairing.players, "")[index]), "bold" * (pairing.winner == index)
        )

    def score(pairing: Pairing) -> Content:
        text = "-".join(f"{points:g}" for points in pairing.points).replace(".5", "½")
        text = "bye" if len(pairing.players) == 1 else text.replace("0½", "½")
        if pairing.state == "playing":
            return Content.styled(f"●{text}".center(6), "$success")
        return Content.styled(text.center(6), "$quiet" * (pairing.state == "waiting"))

    columns: list[Column[Pairing]] = [
        Column("", side(0), right=True),
        Column("Score", score, 6),
        Column("", side(1)),
    ]
    return VirtualTable("", columns, key=lambda one: one.players[0], empty="", id="pairings")
