import sys
from collections.abc import Sequence

import click
import msgspec
from rich.console import Console
from rich.live import Live

from dropfour_client.cli.options.common import one_format, server_option
from dropfour_client.display.standings import fetch_standings, follow_standings, standings_table
from dropfour_client.formats.spreadsheet import write_rows
from dropfour_client.local.running import run, run_until_stopped
from dropfour_protocol.connection import Disconnected
from dropfour_protocol.messages import Standing

_RECONNECTING = "The connection is lost; reconnecting."


@click.command()
@server_option
@click.option("--watch", is_flag=True, help="Keep showing them as they change, until Ctrl-C.")
@click.option("--season", metavar="NAME", help="Show how a past season ended.")
@click.option("--sparring", is_flag=True, help="Show the sparring levels too, as JSON and CSV do.")
@click.option("--json", "as_json", is_flag=True, help="Print a list; with --watch, one a line.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
def command(
    url: str, watch: bool, season: str | None, sparring: bool, as_json: bool, as_csv: bool
) -> None:
    """Show the standings.

    A rating is on the Elo scale, and is what a player's games have proved, so it rises towards
    their strength as they play. ? marks one that is still unsure, and those players come last.
    """
    style = one_format(as_json, as_csv)
    # Asking once first makes a wrong address an error, and not an endless wait.
    rows = run(fetch_standings(url, season))
    if season is not None or not watch:
        _print(rows, style, sparring)
    elif style == "text" and sys.stdout.isatty():
        run_until_stopped(_show_live(url, sparring))
    else:
        run_until_stopped(print_changes(url, style, sparring))


async def print_changes(url: str, style: str = "text", sparring: bool = False) -> None:
    was_connected = True
    async for news in follow_standings(url):
        if not isinstance(news, Disconnected):
            _print(news, style, sparring)
            click.echo(nl=style != "json")
        elif was_connected:
            click.echo(_RECONNECTING, err=True)
        was_connected = not isinstance(news, Disconnected)


async def _show_live(url: str, sparring: bool) -> None:
    with Live(auto_refresh=False) as live:
        async for news in follow_standings(url):
            if isinstance(news, Disconnected):
                live.update(_RECONNECTING, refresh=True)
            else:
                live.update(standings_table(news, sparring=sparring), refresh=True)


def _print(rows: Sequence[Standing], style: str, sparring: bool) -> None:
    if style == "json":
        click.echo(msgspec.json.encode(rows))
    elif style == "csv":
        write_rows(sys.stdout, [Standing.__struct_fields__, *map(msgspec.structs.astuple, rows)])
    elif rows:
        table = standings_table(rows, sparring=sparring)
        Console(width=None if sys.stdout.isatty() else 160).print(table)
    else:
        click.echo("Nobody is on the ladder yet.")
