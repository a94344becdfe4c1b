import os
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import IO

import click
from click.core import ParameterSource

from dropfour_client.cli.common import server_option
from dropfour_client.formats.roster import read_roster
from dropfour_client.formats.spreadsheet import write_rows
from dropfour_client.local.identity import PRIVATE, new_token, operator_token_for
from dropfour_client.local.running import run
from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Connection, Refused, connected
from dropfour_protocol.errors import listed
from dropfour_protocol.files import encoding_of, read_text, replacing

_HEADINGS = ("name", "token")
_TOKEN_FILE_LIMIT_MB = 5


@click.group()
@server_option
@click.pass_context
def command(context: click.Context, url: str) -> None:
    """Manage a running server, as its operator.

    The operator's token comes from DROPFOUR_OPERATOR_TOKEN or, for a server on this machine, from
    the file operator-token in the data folder.
    """
    # --server may stand before or after the subcommand.
    if context.get_parameter_source("url") is ParameterSource.COMMANDLINE:
        os.environ["DROPFOUR_SERVER"] = url


@command.command()
@click.argument("state", type=click.Choice(["open", "closed"], case_sensitive=False))
@server_option
def registration(state: str, url: str) -> None:
    """Let anyone take a new name, or only those you give a token."""
    run(_ask(url, wire.SetRegistration(open=state == "open")))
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
    run(_ask(url, wire.SetToken(name, token, replace=True)))
    click.echo(token)


@command.command()
@click.argument("name")
@click.option("--lift", is_flag=True, help="Let the player back in.")
@server_option
def ban(name: str, lift: bool, url: str) -> None:
    """Disconnect a player, end its games, and refuse the name from now on."""
    run(_ask(url, wire.Ban(name, lift)))
    click.echo(f"{name} may play again." if lift else f"{name} is banned.")


@command.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Count the player's games again.")
@server_option
def void(name: str, undo: bool, url: str) -> None:
    """Leave a player's games, past and future, out of everyone's ratings. None is deleted."""
    run(_ask(url, wire.Void(name, undo)))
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


@asynccontextmanager
async def _as_operator(url: str) -> AsyncIterator[Connection]:
    token = operator_token_for(url)
    async with connected(url, wire.Hello(wire.PROTOCOL, token=token)) as connection:
        if not connection.welcome.operator:
            raise DropfourError(
                f"only the operator of {url} may do that; set DROPFOUR_OPERATOR_TOKEN to its token"
            )
        yield connection


async def _ask(url: str, request: wire.ToServer) -> None:
    async with _as_operator(url) as connection:
        await connection.ask(request, wire.Done)


async def _issue(url: str, names: list[str], kind: wire.Kind, file: IO[str]) -> None:
    taken = []
    async with _as_operator(url) as connection:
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
    if earlier and encoding_of(path.read_bytes()) != "utf_8":
        raise DropfourError(f"{path} is no longer UTF-8; save it so, or name a new file with --out")
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, PRIVATE)
    # The mark at the start is what makes Excel read accents.
    with os.fdopen(descriptor, "a", encoding="utf-8" if earlier else "utf-8-sig") as file:
        if earlier and not earlier.endswith("\n"):
            file.write("\n")
        yield file


async def _backup(url: str, path: Path) -> None:
    async with _as_operator(url) as connection:
        with replacing(path, mode=PRIVATE) as file:
            while True:
                piece = await connection.ask(wire.Backup(file.tell()), wire.BackupPiece)
                file.write(piece.data)
                if file.tell() >= piece.size:
                    return
