import asyncio
import shlex
import textwrap
from pathlib import Path

import click

from dropfour_bots.submissions.items import on_disk
from dropfour_client.cli.options.common import server_option
from dropfour_client.display.progress import note
from dropfour_client.display.uploads import describe_status
from dropfour_client.display.words import one_line
from dropfour_client.local.identity import explaining_token_refusals, token_for, user_name
from dropfour_client.local.running import run
from dropfour_client.local.uploading import as_one_file, follow_rename, upload
from dropfour_protocol import DropfourError
from dropfour_protocol import uploads as wire
from dropfour_protocol.connection import Unreachable, connected
from dropfour_protocol.names import check_name, nearest_name
from dropfour_protocol.safety import printable

_ASK_SECONDS = 0.25
_RECONNECTIONS = 30
_LAST_LINES = 30


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@server_option
@click.option("--name", help="The bot's name on the ladder.  [default: USER-FILE]")
def command(path: Path, url: str, name: str | None) -> None:
    """Upload a file, folder or archive for the server to run, and wait for its trial.

    If it is refused, the exit status is 1 and the previous version plays on. Its token is made up
    on first use and saved, unless DROPFOUR_TOKEN gives one. `dropfour uploads` has its logs.
    """
    usual = nearest_name(f"{user_name()[:12]}-{on_disk(path).stem}")
    name = usual if name is None else check_name(name)
    file, data = as_one_file(path)
    run(follow_rename(url, name))
    with explaining_token_refusals(name, url):
        if not run(_submit(url, name, token_for(url, name), file, data)):
            raise SystemExit(1)


async def _submit(url: str, name: str, token: str, file: str, data: bytes) -> bool:
    async with connected(url) as connection:
        number = await upload(connection, name, token, file, data)
    note(f"Uploaded {one_line(file)} as version {number} of {name}; waiting for its trial")
    show = f"dropfour uploads show {shlex.quote(name)} --server {url}"
    for _ in range(_RECONNECTIONS):
        try:
            state, version, log = await _verdict(url, name, token, number)
            break
        except Unreachable:
            await asyncio.sleep(1)
    else:
        raise DropfourError(f"lost the server, which has the upload; for its verdict, run `{show}`")
    summary = f": {one_line(version.summary)}" if version.summary else "."
    click.echo(f"Version {number} is {version.verdict}{summary}")
    if version.verdict == "refused" and log:
        click.echo(textwrap.indent("\n".join(printable(log).split("\n")[-_LAST_LINES:]), "    "))
    click.echo(f"{describe_status(state)}\nFor its versions, games and logs: {show}")
    return version.verdict == "accepted"


async def _verdict(
    url: str, name: str, token: str, number: int
) -> tuple[wire.Uploads, wire.Version, str]:
    has_warned = False
    async with connected(url) as connection:
        while True:
            state = await connection.ask(wire.GetUploads(name, token), wire.Uploads)
            version = next((one for one in state.versions if one.version == number), None)
            if version is None:
                raise DropfourError(f"version {number} of {name} has been removed")
            if version.verdict != "waiting":
                log = await connection.ask(wire.GetLog(name, None, number, token), wire.BotLog)
                return state, version, log.text
            if not (state.is_hosting or has_warned):
                note(
                    "The server cannot run uploads just now. You can leave: it is tried once it can"
                )
                has_warned = True
            await asyncio.sleep(_ASK_SECONDS)
