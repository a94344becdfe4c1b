import asyncio
import sys
from collections.abc import Sequence
from datetime import UTC, datetime

import click
import msgspec

from dropfour_client.cli.options.common import one_format, server_option
from dropfour_client.display.words import describe_ending
from dropfour_client.formats.spreadsheet import write_rows
from dropfour_client.local.running import run
from dropfour_protocol import format_moves
from dropfour_protocol.connection import connected
from dropfour_protocol.messages import MAX_PAGE, GameRecord, Games, GetGames
from dropfour_protocol.safety import printable

_CSV_HEADINGS = (
    "game",
    "first",
    "second",
    "moves",
    "winner",
    "reason",
    "rated",
    "ended_at",
    "opening",
)
_SCORES = {0: "1-0", 1: "0-1", None: "½-½"}


@click.command()
@server_option
@click.option("--player", metavar="NAME", help="Export only the games of this person or bot.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines; columns count from 0.")
@click.option(
    "--csv", "as_csv", is_flag=True, help="Print CSV; moves are text, with columns from 1 or a."
)
def command(url: str, player: str | None, as_json: bool, as_csv: bool) -> None:
    """Export finished games, oldest first.

    In JSON and CSV the winner is 0 for the first player, 1 for the second, and empty for a draw.
    """
    run(_export(url, player, one_format(as_json, as_csv)))


async def _export(url: str, player: str | None, style: str) -> None:
    request = GetGames(player=player, oldest_first=True, limit=MAX_PAGE, thoughts=style == "json")
    async with connected(url) as connection:
        while True:
            page = await connection.ask(request, Games)
            if style == "csv" and request.cursor is None:
                more = [] if connection.welcome.rules.is_standard else ["rules"]
                write_rows(sys.stdout, [(*_CSV_HEADINGS, *more)])
            # A pager may stop reading for a long time, and pings must still be answered.
            await asyncio.to_thread(_print, page.games, style)
            if page.cursor is None:
                return
            request = msgspec.structs.replace(request, cursor=page.cursor)


def _print(games: Sequence[GameRecord], style: str) -> None:
    if style == "json":
        click.echo(msgspec.json.Encoder().encode_lines(games), nl=False)
    elif style == "csv":
        write_rows(sys.stdout, map(_csv_row, games))
    else:
        click.echo("".join(map(_line, games)), nl=False)


def _csv_row(game: GameRecord) -> tuple[object, ...]:
    ended_at = datetime.fromtimestamp(game.ended_at, UTC).isoformat(timespec="seconds")
    moves = format_moves(game.moves, game.rules)
    return (
        game.game,
        *game.players,
        moves,
        game.winner,
        game.reason,
        game.rated,
        ended_at,
        game.opening,
        *([] if game.rules.is_standard else [str(game.rules)]),
    )


def _line(game: GameRecord) -> str:
    first, second = game.players
    result = f"{first} {_SCORES[game.winner]} {second}, {describe_ending(game.reason, game.rules)}"
    return printable(f"{game.game}  {result}  {format_moves(game.moves, game.rules)}\n")
