from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import click

from dropfour_bots.isolation.programs import storable
from dropfour_client.cli.options.common import server_option
from dropfour_client.cli.options.operator import server_group
from dropfour_client.display.uploads import describe_status, game_lines, version_lines
from dropfour_client.local.identity import given_token, operator_token_for, saved_token
from dropfour_client.local.running import run
from dropfour_client.local.uploading import download as download_from
from dropfour_client.local.uploading import follow_rename
from dropfour_protocol import DropfourError
from dropfour_protocol import uploads as wire
from dropfour_protocol.connection import Connection, Reply, connected
from dropfour_protocol.files import replacing
from dropfour_protocol.messages import PROTOCOL, Hello, ToServer
from dropfour_protocol.safety import printable

_GAMES_SHOWN = 10
_VERSION = click.IntRange(1, 2**31 - 1)


@server_group
def command() -> None:
    """See and manage a bot that you have uploaded with `submit`.

    It needs the bot's token, as saved or in DROPFOUR_TOKEN, or else the operator's.
    """


@command.command()
@click.argument("name")
@click.option("--all", "every", is_flag=True, help="List every game whose log is kept.")
@server_option
def show(name: str, every: bool, url: str) -> None:
    """List the bot's versions and its latest games."""
    state = run(_ask(url, name, wire.GetUploads(name, _token(url, name)), wire.Uploads))
    if not every:
        state.games = (
            *state.games[:_GAMES_SHOWN],
            *(g for g in state.games[_GAMES_SHOWN:] if g.problem or g.in_event),
        )
    click.echo(describe_status(state))
    for title, lines in (("Versions", version_lines), ("Games, by version", game_lines)):
        if listed := "\n".join(lines(state)):
            click.echo(f"\n{title}\n{listed}")


@command.command()
@click.argument("name")
@click.argument("game", required=False)
@click.option("--trial", type=_VERSION, metavar="VERSION", help="The log of this version's trial.")
@server_option
def log(name: str, game: str | None, trial: int | None, url: str) -> None:
    """Print the bot's output and any traceback, from GAME or else from its latest game."""
    token = _token(url, name)
    if game and trial:
        raise click.UsageError("give a GAME or --trial, and not both")
    if not (game or trial):
        if not (games := run(_ask(url, name, wire.GetUploads(name, token), wire.Uploads)).games):
            raise DropfourError(f"{name} has played no game yet; --trial VERSION has a trial's log")
        game = games[0].game
    text = run(_ask(url, name, wire.GetLog(name, game, trial, token), wire.BotLog)).text
    click.echo(printable(text) or "It printed nothing.")


@command.command()
@click.argument("name")
@click.argument("version", type=_VERSION)
@server_option
def use(name: str, version: int, url: str) -> None:
    """Go back to an accepted version, or bring a withdrawn or resting bot back."""
    request = wire.UseUpload(name, version, _token(url, name))
    click.echo(describe_status(run(_ask(url, name, request, wire.Uploads))))


@command.command()
@click.argument("name")
@click.argument("version", type=_VERSION)
@click.argument("text")
@server_option
def note(name: str, version: int, text: str, url: str) -> None:
    """Put a note on a version, in place of any that it has."""
    if len(text) > wire.LONGEST_NOTE:
        raise click.UsageError(f"a note has at most {wire.LONGEST_NOTE} characters")
    request = wire.SetNote(name, version, text, _token(url, name))
    click.echo("\n".join(version_lines(run(_ask(url, name, request, wire.Uploads)))))


@command.command()
@click.argument("name")
@server_option
def withdraw(name: str, url: str) -> None:
    """Stop the bot playing, once any game or pair is over. Its versions and results stay."""
    request = wire.UseUpload(name, None, _token(url, name))
    click.echo(describe_status(run(_ask(url, name, request, wire.Uploads))))


@command.command()
@click.argument("name")
@click.argument("version", type=_VERSION)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to save it.  [default: vVERSION-FILE]",
)
@server_option
def download(name: str, version: int, out: Path | None, url: str) -> None:
    """Save a version's file as it was uploaded."""
    token = _token(url, name)

    async def fetch() -> tuple[str, bytes]:
        async with _connected(url, name) as connection:
            return await download_from(connection, name, version, token)

    file, data = run(fetch())
    if out is None:
        out = Path(f"v{version}-{storable(Path(file).name)}")
        if out.exists():
            raise DropfourError(f"{printable(str(out))} exists; name another file with --out")
    with replacing(out, private=True) as saved:
        saved.write(data)
    click.echo(f"Saved {printable(str(out))}.")


def _token(url: str, name: str) -> str:
    """The bot's token, or nothing if this machine does not have it."""
    run(follow_rename(url, name))
    return given_token() or saved_token(url, name) or ""


@asynccontextmanager
async def _connected(url: str, name: str) -> AsyncIterator[Connection]:
    has_own = bool(given_token() or saved_token(url, name))
    hello = Hello(PROTOCOL, token=None if has_own else operator_token_for(url))
    async with connected(url, hello) as connection:
        if not (has_own or connection.welcome.operator):
            raise DropfourError(
                f"no token is saved here for {name} at {url}; check the name, or set DROPFOUR_TOKEN"
            )
        yield connection


async def _ask(url: str, name: str, request: ToServer, reply: type[Reply]) -> Reply:
    async with _connected(url, name) as connection:
        return await connection.ask(request, reply)
