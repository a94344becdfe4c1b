import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click
import msgspec
from msgspec.structs import asdict

from dropfour_client.cli.options.common import one_format, server_option
from dropfour_client.cli.options.operator import (
    as_operator,
    ask_as_operator,
    confirm,
    server_group,
    yes_option,
)
from dropfour_client.cli.options.times import TIME_HELP, read_time
from dropfour_client.display.status import league_lines, player_lines, status_lines
from dropfour_client.display.words import counted, describe_date, one_line
from dropfour_client.formats.roster import read_roster
from dropfour_client.formats.spreadsheet import write_rows
from dropfour_client.local import handed_in
from dropfour_client.local.identity import PRIVATE, new_token
from dropfour_client.local.running import run
from dropfour_protocol import DropfourError, accounts
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Refused
from dropfour_protocol.errors import listed
from dropfour_protocol.files import encoding_of, make_private, read_text, replacing
from dropfour_protocol.names import check_name, name_key

_HEADINGS = ("name", "token", "link")
_LEAGUE_HEADINGS = ("issued_to", "handed_in", "last_version", "last_upload", "verdict")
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
    """List every name, and then what each account has handed in."""
    style, (rows, league) = one_format(as_json, as_csv), run(_all_players(url))
    uploads = {row.name: _upload_columns(row) for row in league.rows}
    table = [asdict(row) | uploads.get(row.name, dict.fromkeys(_LEAGUE_HEADINGS)) for row in rows]
    if style == "json":
        click.echo(msgspec.json.encode(table))
    elif style == "csv":
        headings = wire.PlayerRow.__struct_fields__ + _LEAGUE_HEADINGS
        cells = (["" if cell is None else cell for cell in row.values()] for row in table)
        write_rows(sys.stdout, [headings, *cells])
    else:
        click.echo("\n".join(player_lines(rows)))
        if league.rows:
            click.echo("\n".join(["", *league_lines(league), *handed_in.remarks(league.rows)]))


@command.command()
@click.option("--at", metavar="TIME", callback=read_time, help=f"{TIME_HELP}  [default: now]")
@click.option("--lift", is_flag=True, help="Take uploads again, with no deadline.")
@server_option
def freeze(at: float | None, lift: bool, url: str) -> None:
    """Set the deadline, from which no upload or change of version is taken. Bots play on."""
    if lift and at is not None:
        raise click.UsageError("give --at or --lift, and not both")
    ask_as_operator(url, accounts.Freeze(at, lift), wire.Done)
    when = describe_date(time.time() if at is None else at)
    click.echo("There is no deadline." if lift else f"Uploads are frozen from {when}.")


@command.command()
@click.argument("name")
@click.option(
    "--extra-days",
    type=click.FloatRange(0, accounts.MOST_EXTRA_DAYS),
    metavar="D",
    help="Its deadline is this much later than everyone's.",
)
@click.option(
    "--bots", type=click.IntRange(1, accounts.MOST_BOTS), metavar="N", help="It may have N bots."
)
@click.option(
    "--issued/--not-issued", default=None, help="Whether you know that NAME is that student's."
)
@server_option
def account(
    name: str, extra_days: float | None, bots: int | None, issued: bool | None, url: str
) -> None:
    """Give the account that has this name more time or more bots, or vouch for it."""
    if (extra_days, bots, issued) == (None, None, None):
        raise click.UsageError("give --extra-days, --bots or --issued")
    ask_as_operator(url, accounts.SetAccount(name, extra_days, bots, issued), wire.Done)
    click.echo(one_line(f"The account of {name} is changed."))


@command.command("export-uploads")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--as-of",
    metavar="TIME",
    callback=read_time,
    help=f"{TIME_HELP}  [default: each account's deadline, or now]",
)
@server_option
def export_uploads(folder: Path, as_of: float | None, url: str) -> None:
    """Save each bot's version in play, in a new folder that `tournament` takes.

    Where any account was issued, the others are left out, since anyone could have taken a name.
    """
    if folder.exists() and any(folder.iterdir()):
        raise DropfourError(f"{folder} is not empty; name a new folder")
    run(_export(url, folder, as_of))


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
            "So do PostgreSQL's files for now; see 'Removing a player' in docs/guides/players.md."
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
    """Register the names in a CSV file, and print their tokens and sign-in links as CSV.

    It closes registration. The server keeps only hashes, so a token is never shown twice. A name
    that exists keeps its token, so with --out it can be run again when students join.
    """
    names = read_roster(roster, column)
    with _token_file(out) as (file, columns):
        run(_issue(url, names, "human" if humans else "bot", file, columns))


@command.command()
@click.argument("name")
@server_option
def reset(name: str, url: str) -> None:
    """Print a new token for a player's account. The old one stops working."""
    token = new_token()
    ask_as_operator(url, wire.SetToken(name, token, replace=True), wire.Done)
    click.echo(token)
    page = ask_as_operator(url, accounts.GetLeague(), accounts.League).url
    click.echo(f"Its sign-in link: {accounts.sign_in_link(page, token)}", err=True)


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


async def _all_players(url: str) -> tuple[list[wire.PlayerRow], accounts.League]:
    rows: list[wire.PlayerRow] = []
    async with as_operator(url) as connection:
        while page := (await connection.ask(wire.GetPlayers(len(rows)), wire.Players)).rows:
            rows += page
        return rows, await handed_in.fetch_league(connection)


def _upload_columns(row: accounts.LeagueRow) -> dict[str, object]:
    last = row.latest
    upload = (last.version, describe_date(last.uploaded_at), last.verdict) if last else [None] * 3
    return dict(zip(_LEAGUE_HEADINGS, (row.issued_to, row.handed_in, *upload), strict=True))


async def _export(url: str, folder: Path, as_of: float | None) -> None:
    async with as_operator(url) as connection:
        league = await handed_in.fetch_league(connection, as_of)
        everyone = league.rows
        rows = [row for row in everyone if row.issued_to] or everyone
        saved = [row for row in rows if row.handed_in is not None]
        await handed_in.export(connection, saved, folder)
    click.echo("\n".join([f"Saved {counted(len(saved), 'bot')}.", *handed_in.remarks(rows)]))
    if as_of is None and (early := handed_in.with_time_left(rows, league.deadline, time.time())):
        click.echo(f"May still upload, so export again after their deadline: {listed(early)}")
    if others := [row.name for row in everyone if row not in rows]:
        click.echo(f"Not issued, so left out: {', '.join(others)}. See `admin account --issued`.")


async def _issue(url: str, names: list[str], kind: wire.Kind, file: IO[str], columns: int) -> None:
    taken = []
    async with as_operator(url) as connection:
        await connection.ask(wire.SetRegistration(open=False), wire.Done)
        league = await handed_in.fetch_league(connection)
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
                link = accounts.sign_in_link(league.url, token)
                write_rows(file, [(name, token, link)[:columns]])
                file.flush()
    click.echo(f"Tokens issued: {len(names) - len(taken)}. Registration is closed.", err=True)
    issued = {name_key(row.issued_to) for row in league.rows if row.issued_to}
    if before := [name for name in taken if name_key(name) in issued]:
        click.echo(f"Issued before: {listed(before)}. `admin reset` replaces a token.", err=True)
    if others := [name for name in taken if name not in before]:
        click.echo(
            f"Already taken, and not issued, so not graded: {', '.join(others)}. If a name is that "
            "student's own, run `admin account NAME --issued`. Otherwise `admin rename` whoever "
            "has it, and issue again.",
            err=True,
        )


@contextmanager
def _token_file(path: Path | None) -> Iterator[tuple[IO[str], int]]:
    """Gives the number of its columns too, since a file that 1.1 began has no links."""
    if path is None:
        yield sys.stdout, len(_HEADINGS)
        return
    earlier = read_text(path, limit_mb=_TOKEN_FILE_LIMIT_MB) if path.exists() else ""
    headings = tuple(earlier.splitlines()[0].split(",")) if earlier else _HEADINGS
    if headings not in (_HEADINGS, _HEADINGS[:2]):
        raise DropfourError(f"{path} is not a file of tokens; name a new file with --out")
    if earlier and encoding_of(path.read_bytes()) not in ("utf-8", "utf-8-sig"):
        raise DropfourError(f"{path} is no longer UTF-8; save it so, or name a new file with --out")
    make_private(path)
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, PRIVATE)
    # The mark at the start is what makes Excel read accents.
    with os.fdopen(descriptor, "a", encoding="utf-8" if earlier else "utf-8-sig") as file:
        if earlier and not earlier.endswith("\n"):
            file.write("\n")
        yield file, len(headings)


async def _backup(url: str, path: Path) -> None:
    async with as_operator(url) as connection:
        with replacing(path, private=True) as file:
            while True:
                piece = await connection.ask(wire.Backup(file.tell()), wire.BackupPiece)
                file.write(piece.data)
                if file.tell() >= piece.size:
                    return
