"""Fetching the standings, and showing them outside the TUI."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from rich import box
from rich.table import Table
from rich.text import Text

from dropfour_client.display.words import describe_rating
from dropfour_protocol.connection import Disconnected, Session, connected
from dropfour_protocol.messages import PROTOCOL, GetStandings, Hello, Standing, Standings, Welcome
from dropfour_protocol.safety import printable


async def fetch_standings(url: str) -> list[Standing]:
    rows: dict[str, Standing] = {}
    skip = 0
    async with connected(url) as connection:
        while True:
            page = await connection.ask(GetStandings(skip=skip), Standings)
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


def standings_table(rows: Sequence[Standing]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in ("#", "Name", "Kind", "Rating", "Games", "Won", "Lost", "Drawn", "Online"):
        is_text = heading in ("Name", "Kind", "Online")
        table.add_column(heading, justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        table.add_row(
            str(row.rank),
            Text(printable(row.name)),
            Text(printable(row.kind)),
            describe_rating(row),
            *(f"{count:,}" for count in (row.games, row.wins, row.losses, row.draws)),
            "yes" if row.online else "",
        )
    return table
