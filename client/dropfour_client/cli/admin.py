import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click
import msgspec
from msgspec.structs import astuple

from dropfour_client.cli.options.common import one_format, server_option
from dropfour_client.cli.options.operator import (
    as_operator,
    ask_as_operator,
    confirm,
    server_group,
    yes_option,
)
from dropfour_client.display.status import player_lines, status_lines
from dropfour_client.display.words import one_line
from dropfour_client.formats.roster import read_roster
from dropfour_client.formats.spreadsheet import write_rows
from dropfour_client.local.identity import PRIVATE, new_token
from dropfour_client.local.running import run
from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Refused
from dropfour_protocol.errors import listed
from dropfour_protocol.files import encoding_of, make_private, read_text, replacing
from dropfour_protocol.names import check_name

_HEADINGS = ("name", "token")
_TOKEN_FILE_LIMIT_MB = 5


@server_group
def command() -> None:
    """Manage a running server, as its operator.

    The operator's token comes from DROPFOUR_OPERATOR_TOKEN or, for a server on this machine, from
    the file operator-token in the data folder.
    """


@command.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@server_option
def status(as_json: bool, url: str) -> None:
    """Show how the server is doing. The exit status is 1 if anything is wrong."""
    now = ask_as_operator(url, wire.GetStatus(), wire.Status)
    click.echo(msgspec.json.encode(now) if as_json else "\n".join(status_lines(now)))
    if now.trouble:
        raise DropfourError(one_line(now.trouble))
    if now.problems:
        raise SystemExit(1)


@command.command()
@click.option("--json", "as_json", is_flag=True, help="Print a list.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
@server_option
def players(as_json: bool, as_csv: bool, url: str) -> None:
    """List every name, the banned and those who have not played among them."""
    style, rows = one_format(as_json, as_csv), run(_all_players(url))
    if style == "json":
        click.echo(msgspec.json.encode(rows))
    elif style == "csv":
        write_rows(sys.stdout, [wire.PlayerRow.__struct_fields__, *map(astuple, rows)])
    else:
        click.echo("\n".join(player_lines(rows)))


@command.command()
@click.argument("name")
@click.argument("new_name")
@server_option
def rename(name: str, new_name: str, url: str) -> None:
    """Give a player another name. Its token, games, rating, uploads and events go with it."""
    ask_as_operator(url, wire.Rename(name, new_name := check_name(new_name)), wire.Done)
    click.echo(one_line(f"{name} is now {new_name}."))


@command.command()
@click.argument("name")
@yes_option
@server_option
def remove(name: str, yes: bool, url: str) -> None:
    """Delete a player's name, token and uploads. Its games stay, under a name that is nobody's."""
    name = ask_as_operator(url, wire.GetProfile(name), wire.Profile).name
    confirm(f"Remove {name}, with its token and any uploads?", yes)
    ask_as_operator(url, wire.Remove(name), wire.Done)
    click.echo(f"{name} is removed. Backups taken before now still have it.")
    if ask_as_operator(url, wire.GetStatus(), wire.Status).database.startswith("postgresql://"):
        click.echo(
            "So do PostgreSQL's own files for now; see 'Removing a player' in docs/server.md."
        )


@command.command()
@click.argument("name", required=False)
@yes_option
@server_option
def season(name: str | None, yes: bool, url: str) -> None:
    """End the season, keep its standings as NAME, and begin a fresh ladder.

    NAME defaults to 'Season N'. Players, tokens, uploads and games all stay.
    """
    past = ask_as_operator(url, wire.GetStatus(), wire.Status).seasons
    name = f"Season {len(past) + 1}" if name is None else one_line(name)
    confirm(f"Keep the standings as {name!r}, and start every rating afresh?", yes)
    ask_as_operator(url, wire.EndSeason(name), wire.Done)
    click.echo(f'A new season has begun. For the last: dropfour ladder --season "{name}"')


@command.command()
@click.argument("state", type=click.Choice(["open", "closed"], case_sensitive=False))
@server_option
def registration(state: str, url: str) -> None:
    """Let anyone take a new name, or only those you give a token."""
    ask_as_operator(url, wire.SetRegistration(open=state == "open"), wire.Done)
    click.echo(f"Registration is {state}.")


@command.command()
@click.argument("roster", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--column", metavar="HEADING", help="The column of names, if not headed 'name'.")
@click.option("--humans", is_flag=True, help="The names are people's, and not their bots'.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add the new tokens to this file, and do not print them.",
)
@server_option
def issue(roster: Path, column: str | None, humans: bool, out: Path | None, url: str) -> None:
    """Register the names in a CSV file, and print their tokens as CSV.

    The server keeps only hashes, and a token is never shown twice. A name that exists keeps its
    token, so with --out the same command can be run again when students join.
    """
    names = read_roster(roster, column)
    with _token_file(out) as file:
        run(_issue(url, names, "human" if humans else "bot", file))


@command.command()
@click.argument("name")
@server_option
def reset(name: str, url: str) -> None:
    """Print a new token for a player. The old one stops working."""
    token = new_token()
    ask_as_operator(url, wire.SetToken(name, token, replace=True), wire.Done)
    click.echo(token)


@command.command()
@click.argument("name")
@click.option("--lift", is_flag=True, help="Let the player back in.")
@server_option
def ban(name: str, lift: bool, url: str) -> None:
    """Disconnect a player, end its games, and refuse the name from now on."""
    ask_as_operator(url, wire.Ban(name, lift), wire.Done)
    click.echo(f"{name} may play again." if lift else f"{name} is banned.")


@command.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Count the player's games again.")
@server_option
def void(name: str, undo: bool, url: str) -> None:
    """Leave a player's games, past and future, out of everyone's ratings. None is deleted."""
    ask_as_operator(url, wire.Void(name, undo), wire.Done)
    click.echo(f"The games of {name} {'count again' if undo else 'count in no rating'}.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@server_option
def backup(file: Path, url: str) -> None:
    """Copy the database to a new SQLite file, while games go on."""
    if file.exists():
        raise DropfourError(f"{file} exists; name a new file for the backup")
    run(_backup(url, file))
    click.echo(f"Saved {file}. To restore it, start a server with --db and this file.")


async def _all_players(url: str) -> list[wire.PlayerRow]:
    rows: list[wire.PlayerRow] = []
    async with as_operator(url) as connection:
        while page := (await connection.ask(wire.GetPlayers(len(rows)), wire.Players)).rows:
            rows += page
    return rows


async def _issue(url: str, names: list[str], kind: wire.Kind, file: IO[str]) -> None:
    taken = []
    async with as_operator(url) as connection:
        if file is sys.stdout or not file.tell():
            write_rows(file, [_HEADINGS])
        for name in names:
            token = new_token()
            try:
                await connection.ask(wire.SetToken(name, token, kind), wire.Done)
            except Refused as refusal:
                if refusal.code != "name_taken":
                    raise
                taken.append(name)
            else:
                write_rows(file, [(name, token)])
                file.flush()
    click.echo(f"Tokens issued: {len(names) - len(taken)}.", err=True)
    if taken:
        click.echo(f"Already taken: {listed(taken)}. `admin reset` replaces a token.", err=True)


@contextmanager
def _token_file(path: Path | None) -> Iterator[IO[str]]:
    if path is None:
        yield sys.stdout
        return
    earlier = read_text(path, limit_mb=_TOKEN_FILE_LIMIT_MB) if path.exists() else ""
    if earlier and earlier.splitlines()[0] != ",".join(_HEADINGS):
        raise DropfourError(f"{path} is not a file of tokens; name a new file with --out")
    if earlier and encoding_of(path.read_bytes()) not in ("utf-8", "utf-8-sig"):
        raise DropfourError(f"{path} is no longer UTF-8; save it so, or name a new file with --out")
    make_private(path)
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, PRIVATE)
    # The mark at the start is what makes Excel read accents.
    with os.fdopen(descriptor, "a", encoding="utf-8" if earlier else "utf-8-sig") as file:
        if earlier and not earlier.endswith("\n"):
            file.write("\n")
        yield file


async def _backup(url: str, path: Path) -> None:
    async with as_operator(url) as connection:
        with replacing(path, private=True) as file:
            while True:
                piece = await connection.ask(wire.Backup(file.tell()), wire.BackupPiece)
                file.write(piece.data)
                if file.tell() >= piece.size:
                    return
