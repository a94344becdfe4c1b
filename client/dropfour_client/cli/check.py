import os
import textwrap

import click

from dropfour_bots.isolation import usage
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_client.cli.options.clock import (
    clock_options,
    like_kaggle_option,
    practice_clock,
)
from dropfour_client.cli.options.common import SPEC, SPEC_HELP
from dropfour_client.cli.options.confining import confinable
from dropfour_client.cli.options.course import course_options
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.display.progress import note
from dropfour_client.lab.check.checkup import STEPS, check_up
from dropfour_client.local.repeating import player_environment
from dropfour_protocol import Rules
from dropfour_protocol.messages import LADDER_MOVE_MS
from dropfour_protocol.safety import printable

_COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red", "skip": None}


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@course_options
@clock_options(f"The time for each move; a tournament gives 100.  [default: {LADDER_MOVE_MS}]")
@like_kaggle_option
@rules_option
@click.option(
    "--thorough",
    is_flag=True,
    help="Measure strength on every position and the whole clock, however long that takes.",
)
@confinable
def command(
    spec: Spec,
    *,
    move_ms: int | None,
    bank_ms: int | None,
    like_kaggle: bool,
    rules: Rules,
    thorough: bool,
    limits: Limits,
) -> None:
    """Test that a bot loads, plays legally, takes wins, blocks and keeps time.

    The exit status is 1 if the bot would forfeit games. A missed win or block is only a warning,
    and so is what Kaggle would refuse, which --like-kaggle looks for. Strength is the share of its
    moves that keep the exact result, in positions where some move would not.
    """
    move_ms, bank_ms = practice_clock(spec, move_ms, bank_ms, like_kaggle=like_kaggle)
    os.environ.update(player_environment())
    if not (usage.REPORTS_WAITING or spec.is_instant):
        note(usage.CLOCK_WITHOUT_WAITING)
    verdicts = set()
    for step, verdict, detail in check_up(
        spec,
        move_ms=move_ms,
        bank_ms=bank_ms,
        like_kaggle=like_kaggle,
        rules=rules,
        thorough=thorough,
        limits=limits,
    ):
        verdicts.add(verdict)
        mark = click.style(verdict.ljust(4), fg=_COLOURS[verdict])
        summary, _, rest = printable(detail).partition("\n")
        click.echo(f"{mark}  {step.ljust(max(map(len, STEPS)))}  {summary}".rstrip())
        if rest:
            click.echo(textwrap.indent(rest, " " * 6))
    if "FAIL" in verdicts:
        raise SystemExit(1)
