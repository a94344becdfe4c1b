import asyncio
import re
import shlex
import textwrap
from pathlib import Path

import click

from dropfour_bots.submissions.items import on_disk
from dropfour_client.cli.options.common import server_option
from dropfour_client.display.progress import note
from dropfour_client.display.uploads import describe_status
from dropfour_client.display.words import one_line
from dropfour_client.local.identity import (
    explaining_token_refusals,
    given_token,
    save_token,
    saved_token,
    secret_in,
    token_for,
    user_name,
)
from dropfour_client.local.running import run
from dropfour_client.local.uploading import as_one_file, follow_rename, upload
from dropfour_client.tui.model.account import usual_name
from dropfour_protocol import DropfourError
from dropfour_protocol import uploads as wire
from dropfour_protocol.accounts import AccountState, GetAccount, UseJoinCode
from dropfour_protocol.connection import Refused, Unreachable, connected
from dropfour_protocol.errors import listed
from dropfour_protocol.names import check_name, nearest_name
from dropfour_protocol.safety import printable

_ASK_SECONDS = 0.25
_RECONNECTIONS = 30
_LAST_LINES = 30


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@server_option
@click.option("--name", help="The bot's name.  [default: your account's one bot, or USER-FILE]")
@click.option("--note", "remark", default="", metavar="TEXT", help="A note on this version.")
@click.option("--join", metavar="LINK", help="The server's join link, if it asks for one.")
def command(path: Path, url: str, name: str | None, remark: str, join: str | None) -> None:
    """Upload a file, folder or archive for the server to run, and wait for its trial.

    If it is refused, the exit status is 1 and the previous version plays on. Its token is made up
    on first use and saved, unless DROPFOUR_TOKEN gives one. `dropfour uploads` has its logs.
    """
    if len(remark) > wire.LONGEST_NOTE:
        raise click.UsageError(f"a note has at most {wire.LONGEST_NOTE} characters")
    name = None if name is None else check_name(name)
    file, data = as_one_file(path)
    name = run(_choose_bot(url, name, usual_bot_name(on_disk(path).stem)))
    with explaining_token_refusals(name, url):
        token = token_for(url, name)
        if join:
            run(_join(url, token, secret_in(join)))
        if not run(_submit(url, name, token, file, data, remark)):
            raise SystemExit(1)


def usual_bot_name(stem: str) -> str:
    """A browser saves a second download as `my_bot (1).py`, which is the same bot."""
    return nearest_name(f"{user_name()[:12]}-{re.sub(r' ?[(][0-9]+[)]$', '', stem)}")


async def _choose_bot(url: str, name: str | None, usual: str) -> str:
    """The account is that of DROPFOUR_TOKEN, or of the person who has signed in here."""
    await follow_rename(url, name or usual)
    if not given_token() and saved_token(url, name or usual):
        return name or usual
    if not (token := given_token() or saved_token(url, usual_name())):
        return name or usual
    try:
        async with connected(url) as connection:
            account = await connection.ask(GetAccount(token), AccountState)
    except Refused:  # The token has no account yet.
        return name or usual
    if name is None and len(account.bots) > 1 and usual not in account.bots:
        raise DropfourError(f"your account has {listed(account.bots)}; choose one with --name")
    name = name or (account.bots[0] if len(account.bots) == 1 else usual)
    if not (given_token() or saved_token(url, name)):
        save_token(url, name, token)
    return name


async def _join(url: str, token: str, code: str) -> None:
    async with connected(url) as connection:
        await connection.ask(UseJoinCode(token, code), AccountState)


async def _submit(url: str, name: str, token: str, file: str, data: bytes, remark: str) -> bool:
    async with connected(url) as connection:
        number = await upload(connection, name, token, file, data, remark)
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
