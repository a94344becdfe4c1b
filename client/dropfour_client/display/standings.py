"""Fetching the standings, and showing them outside the TUI."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from rich import box
from rich.table import Table
from rich.text import Text

from dropfour_client.display.words import counted, describe_rating
from dropfour_protocol.connection import Disconnected, Session, connected
from dropfour_protocol.messages import PROTOCOL, GetStandings, Hello, Standing, Standings, Welcome
from dropfour_protocol.safety import printable

_HEADINGS = ("#", "Name", "Kind", "Rating", "Games", "Won", "Lost", "Drawn", "Online")
_LEGEND = "? marks a rating that is still unsure."


async def fetch_standings(url: str, season: str | None = None) -> list[Standing]:
    rows: dict[str, Standing] = {}
    skip = 0
    async with connected(url) as connection:
        while True:
            page = await connection.ask(GetStandings(skip=skip, season=season), Standings)
            # Ranks may shift between pages, so a name could come twice.
            rows |= {row.name: row for row in page.rows}
            skip += len(page.rows)
            if skip >= page.total:
                return list(rows.values())


async def follow_standings(url: str) -> AsyncIterator[Sequence[Standing] | Disconnected]:
    """The standings now and after each change, through any number of reconnections."""
    session = Session(url, Hello(PROTOCOL))
    async with aclosing(session.events()) as events:
        async for event in events:
            match event:
                case Welcome():
                    session.send(GetStandings(follow=True))
                case Standings():
                    yield event.rows
                case Disconnected():
                    yield event


def rating_cell(row: Standing) -> str:
    """The figures line up, whether or not they are marked."""
    return describe_rating(row) + " " * (row.shown is None or not row.provisional)


def rank_cell(row: Standing) -> str:
    return str(row.rank) if row.games and not row.sparring else ""


def standings_table(rows: Sequence[Standing], *, sparring: bool = False) -> Table:
    """The sparring levels are left out, unless they are asked for."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.caption, table.caption_justify = _LEGEND, "left"
    if not sparring and (folded := sum(row.sparring for row in rows)):
        table.caption += f"\n--sparring shows {counted(folded, 'sparring level')} too."
        rows = [row for row in rows if not row.sparring]
    for heading in _HEADINGS:
        is_text = heading in ("Name", "Kind", "Online")
        table.add_column(heading, justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        table.add_row(
            rank_cell(row),
            Text(printable(row.name)),
            Text(printable(row.kind)),
            rating_cell(row),
            *(f"{count:,}" for count in (row.games, row.wins, row.losses, row.draws)),
            "yes" if row.online else "",
        )
    return table
