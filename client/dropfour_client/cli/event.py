import time
from datetime import datetime
from pathlib import Path
from typing import Any

import click
import msgspec
from click.core import ParameterSource

from dropfour_client.cli.options.clock import clock_options, read_clock
from dropfour_client.cli.options.common import server_option
from dropfour_client.cli.options.formats import check_format, format_options
from dropfour_client.cli.options.grading import export_options
from dropfour_client.cli.options.operator import ask_as_operator, confirm, server_group, yes_option
from dropfour_client.cli.options.times import read_time
from dropfour_client.display import event_news
from dropfour_client.display import events as words
from dropfour_client.display.progress import note
from dropfour_client.display.words import counted, one_line
from dropfour_client.local.identity import (
    given_token,
    operator_token_for,
    saved_token,
    token_advice,
)
from dropfour_client.local.running import run
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tui.model.account import usual_name
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Refused, connected
from dropfour_protocol.names import check_name, name_key

_PERSONS_CLOCK = 10_000, 120_000
_BOTS_CLOCK = wire.LADDER_MOVE_MS, wire.LADDER_BANK_MS
_KINDS: dict[str, wire.Kind | None] = {"all": None, "bots": "bot", "people": "human"}
_YEAR = 366 * 86_400
_SECONDS = click.IntRange(0, 3600)

_number_argument = click.argument("number", metavar="EVENT", type=click.IntRange(1, 2**31))
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@server_group
def command() -> None:
    """Live round robins, Swisses and knockouts on a server, for people and bots.

    The operator creates, starts and cancels them. Their games are unrated.
    """


def _read_start(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    seconds = read_time(context, option, text)
    if seconds is not None and not 0 < seconds - time.time() < _YEAR:
        start = datetime.fromtimestamp(seconds)
        raise click.BadParameter(f"{start:%Y-%m-%d %H:%M} is not within the coming year")
    return seconds


@command.command()
@click.argument("title")
@format_options
@click.option(
    "--at",
    metavar="TIME",
    callback=_read_start,
    help="15:00, '2027-03-05 15:00' or +10m, in your time zone.  [default: at `event start`]",
)
@click.option(
    "--games",
    type=click.IntRange(1, wire.MAX_EVENT_GAMES),
    metavar="N",
    default=2,
    show_default=True,
    help="Games in each pairing. Seats alternate.",
)
@clock_options("The time for each move.  [default: 10 s + 2 min; for bots only, 2 s + 1 min]")
@click.option(
    "--for",
    "kind",
    type=click.Choice(list(_KINDS), case_sensitive=False),
    default="all",
    show_default=True,
    help="Who may enter. With --enter, bots only unless you say otherwise.",
)
@click.option("--enter", type=click.Choice(["all"]), help="Enter every uploaded bot that can play.")
@click.option(
    "--wait-seconds",
    type=_SECONDS,
    metavar="S",
    default=60,
    show_default=True,
    help="How long a game waits for an entrant who is not there.",
)
@click.option(
    "--pause-seconds",
    type=_SECONDS,
    metavar="S",
    default=5,
    show_default=True,
    help="The break between rounds, and between a person's games.",
)
@_json_option
@server_option
def create(title: str, *, format: wire.Format, url: str, as_json: bool, **given: Any) -> None:
    """Announce an event, and print its number."""
    check_format(format, given["rounds"])
    if not 1 <= len(title := " ".join(title.split())) <= wire.MAX_TITLE:
        raise click.UsageError(f"a title has 1 to {wire.MAX_TITLE} characters")
    is_default = click.get_current_context().get_parameter_source("kind") is ParameterSource.DEFAULT
    only = _KINDS["bots" if given["enter"] and is_default else given["kind"]]
    clock = _BOTS_CLOCK if only == "bot" else _PERSONS_CLOCK
    if given["move_ms"] is not None or given["bank_ms"] is not None:
        clock = read_clock(given["move_ms"], given["bank_ms"], clock[0])
    terms = wire.EventTerms(
        title,
        format,
        *clock,
        games=given["games"],
        swiss_rounds=given["rounds"] or 0,
        only=only,
        starts_at=given["at"],
        wait_ms=1000 * given["wait_seconds"],
        pause_ms=1000 * given["pause_seconds"],
    )
    summary = ask_as_operator(
        url, wire.CreateEvent(terms, bool(given["enter"])), wire.Event
    ).summary
    click.echo(msgspec.json.encode(summary) if as_json else summary.event)
    note(f"{words.heading(summary)}\nTo enter: dropfour event join {summary.event} --name NAME")


@command.command("list")
@_json_option
@server_option
def list_events(as_json: bool, url: str) -> None:
    """Show the running, coming and latest events."""

    async def fetch() -> wire.Events:
        async with connected(url) as connection:
            return await connection.ask(wire.GetEvents(), wire.Events)

    events = run(fetch()).events
    if as_json:
        click.echo(msgspec.json.encode(events))
    else:
        click.echo("\n".join(map(words.heading, events)) or "This server has had no event yet.")


@command.command()
@_number_argument
@click.option("--name", help="The person or bot to enter.  [default: your name in `play`]")
@click.option("--leave", is_flag=True, help="Withdraw instead. The operator may withdraw anyone.")
@yes_option
@server_option
def join(number: int, name: str | None, leave: bool, yes: bool, url: str) -> None:
    """Enter yourself or your bot, with the token saved for that name or in DROPFOUR_TOKEN.

    A bot that is connected stays so, and gets its games like any others.
    """
    name = usual_name() if name is None else check_name(name)
    token = given_token() or saved_token(url, name)

    async def ask(request: wire.ToServer) -> wire.Event:
        hello = wire.Hello(wire.PROTOCOL, token=operator_token_for(url))
        async with connected(url, hello) as connection:
            return await connection.ask(request, wire.Event)

    try:
        if leave and (summary := run(ask(wire.GetEvent(number))).summary).state == "running":
            confirm(f"Withdraw {name}? {event_news.describe_withdrawal(summary.terms.format)}", yes)
        event = run(ask(wire.JoinEvent(number, leave, name, token)))
    except Refused as refusal:
        advice = {
            "not_a_player": f" ({token_advice(name, url)})",
            "unknown_player": "; play, connect or submit under that name first",
        }
        raise DropfourError(one_line(f"{refusal}{advice.get(refusal.code, '')}")) from refusal
    click.echo(f"{name} {'has left' if leave else 'is in'}.\n{words.heading(event.summary)}")
    for absence in event.absent:
        if name_key(absence.name) == name_key(name):
            note(one_line(event_news.describe_absence(absence)))


@command.command()
@_number_argument
@server_option
def start(number: int, url: str) -> None:
    """Start an event now, whatever its start time."""
    click.echo(words.heading(ask_as_operator(url, wire.StartEvent(number), wire.Event).summary))


@command.command()
@_number_argument
@yes_option
@server_option
def cancel(number: int, yes: bool, url: str) -> None:
    """End an event for good, with no winner. Its finished games stay."""
    summary = ask_as_operator(url, wire.GetEvent(number), wire.Event).summary
    if summary.state in ("open", "running"):
        entrants = counted(summary.entrants, "entrant")
        confirm(f"Cancel {summary.terms.title}, with its {entrants}?", yes)
    click.echo(words.heading(ask_as_operator(url, wire.CancelEvent(number), wire.Event).summary))


@command.command()
@_number_argument
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="Write a finished event's gradebook, crosstable, games and report here.",
)
@export_options
@_json_option
@server_option
def show(number: int, out: Path | None, as_json: bool, url: str, grading: GradingOptions) -> None:
    """Show an event's rounds, games and tables, or export it as a tournament's results."""
    if not out and grading != GradingOptions():
        raise click.UsageError("a roster, points and aliases are for the results; add --out FOLDER")

    async def fetch() -> tuple[wire.Event, list[wire.EventRound], Rules]:
        async with connected(url) as connection:
            event = await connection.ask(wire.GetEvent(number), wire.Event)
            if out and event.summary.state != "finished":
                raise DropfourError(f"event {number} is {event.summary.state}, so has no results")
            rounds = [
                await connection.ask(
                    wire.GetEventRound(number, played + 1, thoughts=bool(out)), wire.EventRound
                )
                for played in range(event.summary.round if out or not as_json else 0)
            ]
            return event, rounds, connection.welcome.rules

    event, rounds, rules = run(fetch())
    if out:
        from dropfour_client.tournament import outputs
        from dropfour_client.tournament.exporting import export_event

        export_event(event, rounds, rules, out, grading)
    whole = msgspec.structs.replace(event, pairings=tuple(one.pairings for one in rounds))
    click.echo(msgspec.json.encode(event) if as_json else "\n".join(words.lines(whole)))
    if out:
        note(outputs.where(out))
