import json
import math
import os
import re
import sys
from pathlib import Path

import click

from dropfour_bots.analysis.proofs import Proofs
from dropfour_client.cli.options.common import server_option
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.display.review_report import describe_review, review_as_json
from dropfour_client.formats.positions import read_file, read_position
from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.local.running import run
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.connection import Refused, Unreachable, connected
from dropfour_protocol.files import read_text
from dropfour_protocol.messages import Games, GetGames

_FILE_LIMIT_MB = 64
_LONGEST_ID = 64
_SECONDS = 10
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt")
_EXAMPLES = """\b
Examples:
  dropfour review 4455667
  dropfour review 4545454 --rules 8x7
  dropfour review episode.json
  dropfour review games.csv --game ID
  dropfour games --json | dropfour review - --json
"""


@click.command(epilog=_EXAMPLES)
@click.argument("source", metavar="MOVES_OR_GAME", required=False)
@click.option("--game", "game_id", metavar="ID", help="Only this game, of a file or the server.")
@server_option
@rules_option
@click.option(
    "--seconds",
    type=click.FloatRange(min=0, max=86_400, min_open=True),
    default=_SECONDS,
    show_default=True,
    metavar="S",
    help="The solver's time for each game, on any board but 7x6. What is not proved is unknown.",
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print a line for each game; columns count from 0."
)
def command(
    source: str | None, game_id: str | None, url: str, rules: Rules, seconds: float, as_json: bool
) -> None:
    """Show what every column was worth at each move, and which moves changed the result.

    MOVES_OR_GAME is any position that `solve` takes, the id of a game on the server, a file of
    positions, of episodes or from `dropfour games`, or - for standard input. A saved game is
    reviewed under its own rules.
    """
    if math.isnan(seconds):  # No range excludes it.
        raise click.BadParameter("give more than 0, not nan", param_hint="--seconds")
    games = find_games(source, game_id, url, rules)
    if any(game.is_grid for game in games):
        click.echo(
            "A grid has no move order. This is one that reaches it, marked as given.", err=True
        )
    from dropfour_bots.solver import Solver

    proofs: Proofs | None = None
    for index, game in enumerate(games):
        if proofs is None or proofs.rules != game.rules:
            proofs = Proofs(Solver(rules=game.rules))
        review = proofs.review_game(game.board, seconds=seconds).with_opening(game.opening)
        if as_json:
            click.echo(json.dumps(review_as_json(game, review)))
        else:
            click.echo(("\n" if index else "") + describe_review(game, review))


def find_games(source: str | None, game_id: str | None, url: str, rules: Rules) -> list[SavedGame]:
    if source is None:
        if game_id is None:
            raise click.UsageError("name a game: its moves, such as 4455667, its id, or a file")
        return [run(_fetch(game_id, url))]
    if source == "-" and sys.stdin is not None and not sys.stdin.isatty():
        return _read(None, "standard input", game_id, rules)
    # Unlike Path.exists, this takes text that is too long to be a file's name.
    if game_id is not None or os.path.lexists(source):
        return _read(Path(source), source, game_id, rules)
    if _is_position(source, rules) and not source.lower().endswith(_SUFFIXES):
        return [read_position(source, rules=rules)]
    if "/" in source or source.lower().endswith(_SUFFIXES):
        return _read(Path(source), source, game_id, rules)
    return [run(_fetch(source, url))]


def _is_position(text: str, rules: Rules) -> bool:
    """Anything else may be a game's id."""
    letters, rows = rules.letters, "|".join(str(row + 1) for row in range(rules.rows))
    forms = (
        rf"[0-9\s,;]*|[{letters}\s,;]*|-|[{letters}]1([{letters}]({rows}))*"
        rf"|[{letters}xo][0-9][\s,;].*|[-.xo012/]{{{rules.cells},{rules.cells + rules.rows - 1}}}"
        r"|\s*1[.)].*|.*(pos=|://|#/analyse|[\n\[{]).*"
    )
    return bool(re.fullmatch(forms, text, re.IGNORECASE | re.DOTALL))


def _read(path: Path | None, name: str, game_id: str | None, rules: Rules) -> list[SavedGame]:
    text = read_text(path, limit_mb=_FILE_LIMIT_MB)
    games = [found.game for found in read_file(text, name, rules)]
    if not games:
        raise DropfourError(
            f"{name} holds no games; give positions, an episode, or an export from "
            "`dropfour games`, which has a column called moves"
        )
    chosen = [game for game in games if game_id in (None, game.game)]
    if not chosen:
        raise DropfourError(f"{name} has no game {game_id!r}; leave out --game to review them all")
    return chosen


async def _fetch(game_id: str, url: str) -> SavedGame:
    if not (0 < len(game_id) <= _LONGEST_ID and game_id.isprintable()):
        raise DropfourError(
            f"{game_id[:_LONGEST_ID]!r} is not a move string, a file or a game's id"
        )
    try:
        async with connected(url) as connection:
            page = await connection.ask(GetGames(game=game_id), Games)
    except Unreachable as error:
        raise Unreachable(f"{game_id!r} was taken for a game's id, but {error}") from error
    except Refused as error:
        if error.code != "unknown_game":
            raise
        raise DropfourError(
            f"{url} has no finished game {game_id!r}; `dropfour games` lists the ids, "
            "and moves are written 1-7 or a-g, or need --rules on another board"
        ) from error
    record = page.games[0]
    facts = record.moves, record.game, record.players, record.opening
    return SavedGame(*facts, rules=record.rules, thoughts=record.thoughts)
