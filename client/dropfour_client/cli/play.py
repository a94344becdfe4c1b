import sys

import click
from click.core import ParameterSource

from dropfour_bots.spec import Spec
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_client.cli.options.clock import clock_options, read_clock
from dropfour_client.cli.options.common import SPEC_HELP, server_option
from dropfour_client.cli.options.rules import rules_are_given, rules_option
from dropfour_client.local.identity import explaining_token_refusals
from dropfour_client.local.running import run
from dropfour_client.tui.model.account import ServerAccess, usual_name
from dropfour_client.tui.model.private import Clock, private_game
from dropfour_client.tui.plain import play_plainly
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.connection import connected
from dropfour_protocol.messages import LADDER_MOVE_MS, Challenge, Seek
from dropfour_protocol.names import check_name


@click.command(epilog=SPEC_HELP)
@server_option
@click.option("--name", help="Your name on the ladder.  [default: the one you chose first]")
@click.option(
    "--vs",
    metavar="SPEC|human",
    help="Play this bot, or a friend at this keyboard, on a private server. Unrated.",
)
@clock_options("The --vs bot's time for each move. You are untimed.  [default: the ladder's clock]")
@click.option("--watch", is_flag=True, help="Open the lobby with no name, only to watch.")
@click.option("--plain", is_flag=True, help="Play line by line, for screen readers and pipes.")
@click.option(
    "--opponent",
    metavar="NAME",
    help="With --plain, challenge this player on the server.  [default: quick play]",
)
@rules_option
@click.pass_context
def command(
    context: click.Context,
    url: str,
    name: str | None,
    vs: str | None,
    move_ms: int | None,
    bank_ms: int | None,
    watch: bool,
    plain: bool,
    rules: Rules,
    opponent: str | None,
) -> None:
    """Play or watch in the terminal: on a server's ladder or, with --vs, in private.

    \b
      dropfour play --server arena.example.org
      dropfour play --vs human
      dropfour play --vs learner
      dropfour play --vs minimax:depth=6 --move-ms 500
    """
    name = None if name is None else check_name(name)
    bot = None if vs is None or vs.strip().lower() == "human" else inspect_spec(vs)
    clock = None
    if move_ms is not None or bank_ms is not None:
        if bot is None:
            flag = "--bank-ms" if move_ms is None else "--move-ms"
            raise click.UsageError(f"{flag} limits a bot; name one with --vs SPEC")
        clock = read_clock(move_ms, bank_ms, LADDER_MOVE_MS)
    if opponent is not None and (vs is not None or not plain):
        raise click.UsageError("--opponent is for --plain on a server; use the lobby, or --vs")
    if watch and (name or vs or plain):
        raise click.UsageError("--watch opens a server's lobby; leave out --name, --vs and --plain")
    if sys.stdin is None:
        raise click.UsageError("standard input is closed; play from a terminal or a pipe")
    if vs is None:
        run(_check_server(url, rules if rules_are_given() else None))
        run(_play_plainly_on(url, name, opponent) if plain else _open_lobby(url, name, watch=watch))
    elif context.get_parameter_source("url") is ParameterSource.COMMANDLINE:
        raise click.UsageError("--vs starts a private server; leave out --server")
    else:
        run(_play_privately(bot, name or usual_name(), clock, rules, plain=plain))


async def _open_lobby(url: str, name: str | None, *, watch: bool) -> None:
    from dropfour_client.tui.app import DropfourApp
    from dropfour_client.tui.screens.login import LoginScreen

    await DropfourApp(LoginScreen(ServerAccess(url), name, watch=watch)).show()


async def _play_privately(
    bot: Spec | None, name: str, clock: Clock | None, rules: Rules, *, plain: bool
) -> None:
    if plain:
        if bot:
            click.echo(f"Starting {bot}.", err=True)
        async with private_game(bot, name=name, clock=clock, rules=rules) as link:
            await play_plainly(link)
        return
    from dropfour_client.tui.app import DropfourApp
    from dropfour_client.tui.screens.private import PrivateScreen

    await DropfourApp(PrivateScreen(bot, name=name, clock=clock, rules=rules)).show()


async def _play_plainly_on(url: str, name: str | None, opponent: str | None) -> None:
    request = Seek() if opponent is None else Challenge(check_name(opponent))
    link = await ServerAccess(url).link(name or usual_name())
    link.request = request
    click.echo(f"Waiting for {opponent or 'an opponent'}.", err=True)
    with explaining_token_refusals(link.name, url):
        await play_plainly(link)


async def _check_server(url: str, rules: Rules | None) -> None:
    """A wrong address should fail at once, though a lost connection is retried for ever."""
    async with connected(url) as connection:
        own = connection.welcome.rules
    if rules not in (None, own):
        raise DropfourError(f"{url} plays {own}, not {rules}; drop --rules, or add --vs")
