import logging
import os
import sys
from contextlib import closing

import click

from dropfour_bots import Result
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.runner import OtherRules, Runner, rules_at
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.versions import bot_version
from dropfour_client.cli.options.common import SPEC, SPEC_HELP, server_option
from dropfour_client.cli.options.confining import confinable
from dropfour_client.display.words import describe_ending, result_verb
from dropfour_client.local.identity import default_bot_name, explaining_token_refusals, token_for
from dropfour_client.local.running import run, run_until_stopped
from dropfour_protocol import Rules
from dropfour_protocol.messages import MAX_SLOTS, PROTOCOL, Hello
from dropfour_protocol.names import check_name
from dropfour_protocol.safety import printable

# Enough that slow humans never keep a built-in bot from everyone else.
BUILT_IN_SLOTS = 256


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@server_option
@click.option("--name", help="The bot's name on the ladder.  [default: USER-KIND or USER-FILE]")
@click.option(
    "--slots",
    type=click.IntRange(1, MAX_SLOTS),
    metavar="N",
    help="The most games that a built-in bot plays at once. Any other bot plays one."
    f"  [default: {BUILT_IN_SLOTS}]",
)
@click.option(
    "--no-ladder", is_flag=True, help="Ask for no ladder games, and wait to be challenged."
)
@click.option("--quiet", is_flag=True, help="Do not print each game's result.")
@confinable
def command(
    spec: Spec,
    url: str,
    name: str | None,
    slots: int | None,
    no_ladder: bool,
    quiet: bool,
    limits: Limits,
) -> None:
    """Put a bot on a server's ladder, until Ctrl-C. It reconnects by itself.

    Its token is made up on first use and saved, unless DROPFOUR_TOKEN gives one. It plays by the
    server's rules.
    """
    name = default_bot_name(spec) if name is None else check_name(name)
    token = token_for(url, name)
    rules = run(rules_at(url))
    while True:
        try:
            _play(spec, limits, rules, url, name, token, slots, seek=not no_ladder, quiet=quiet)
            return
        except OtherRules as news:
            rules = news.rules


def _play(
    spec: Spec,
    limits: Limits,
    rules: Rules,
    url: str,
    name: str,
    token: str,
    slots: int | None,
    *,
    seek: bool,
    quiet: bool,
) -> None:
    logging.getLogger(__name__).info(
        "Loading %s%s", spec, "" if rules.is_standard else f" for {rules}"
    )
    with closing(
        load_bot(spec, limits=limits, conditions=Conditions(rules=rules, names_games=True))
    ) as bot:
        hello = Hello(
            PROTOCOL,
            name=name,
            token=token,
            kind="bot",
            version=bot_version(spec),
            slots=(slots or BUILT_IN_SLOTS) if spec.is_built_in else 1,
            learns=bot.learns,
            sends_ready=not spec.is_built_in,
        )
        runner = Runner(
            bot,
            url,
            hello,
            seek=seek,
            rules=rules,
            instant=spec.is_instant,
            on_welcome=lambda: parent_link.report(name),
            on_result=(lambda result: None) if quiet else _print_result,
        )
        with explaining_token_refusals(name, url):
            run_until_stopped(runner.run())


def _print_result(result: Result) -> None:
    verb = result_verb(result.seat, result.winner, result.reason)
    line = (
        f"{verb} against {result.opponent}, playing {result.seat.name.lower()}: "
        f"{describe_ending(result.reason, result.board.rules)} "
        f"(game {result.game}, moves {str(result.board) or '-'})"
    )
    try:
        click.echo(printable(line))
    except BrokenPipeError:
        # Whoever read our lines has gone, so end as any command in a pipeline would.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        parent_link.stop_self()
