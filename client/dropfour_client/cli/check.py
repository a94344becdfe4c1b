import os
import textwrap
from collections.abc import Iterable
from dataclasses import replace

import click

from dropfour_bots.isolation import usage
from dropfour_bots.isolation.limits import Limits
from dropfour_client.cli.options.clock import (
    clock_options,
    like_kaggle_option,
    practice_clock,
    read_clock,
)
from dropfour_client.cli.options.common import SPEC, SPEC_HELP
from dropfour_client.cli.options.confining import confinable
from dropfour_client.cli.options.course import course_options
from dropfour_client.cli.options.course_file import (
    CourseCommand,
    Defaults,
    course_value,
    given_course_file,
    with_course_limits,
)
from dropfour_client.cli.options.positions import positions_option, read_positions
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.display.progress import note
from dropfour_client.lab.check.checkup import STEPS, CheckResult, check_up
from dropfour_client.lab.check.practice import keeping_prints
from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS
from dropfour_client.local.repeating import player_environment
from dropfour_protocol import Rules
from dropfour_protocol.messages import LADDER_MOVE_MS
from dropfour_protocol.safety import printable

_COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red", "skip": None}


class _Check(CourseCommand):
    def defaults(self, values: Defaults, given: Defaults) -> Defaults:
        """A student's machine may not be able to confine, nor have all that the teacher's has."""
        readable = list(filter(os.path.exists, values.get("allow_read", ())))
        return values | {"confine": "auto", "allow_read": readable}


@click.command(cls=_Check, epilog=SPEC_HELP)
@click.argument("entrant", metavar="SPEC")
@course_options
@clock_options(f"The time for each move; a tournament gives 100.  [default: {LADDER_MOVE_MS}]")
@like_kaggle_option
@rules_option
@click.option(
    "--thorough",
    is_flag=True,
    help="Measure strength on every position and the whole clock, however long that takes.",
)
@positions_option("In place of strength, fail if a move in these positions gives away a result.")
@confinable
def command(
    entrant: str,
    *,
    move_ms: int | None,
    bank_ms: int | None,
    like_kaggle: bool,
    rules: Rules,
    thorough: bool,
    positions: str | None,
    limits: Limits,
) -> None:
    """Test that a bot loads, plays legally, takes wins, blocks and keeps time.

    The exit status is 1 if the bot would forfeit games. A missed win or block is only a warning,
    and so is what Kaggle would refuse, which --like-kaggle looks for. Strength is the share of its
    moves that keep the exact result, in positions where some move would not.

    With --course, it then plays what the course asks for, and shows the grade.
    """
    spec = SPEC.convert(entrant, None, None)
    suite = []
    if positions is not None:
        from dropfour_client.lab.check.regressions import solved_suite  # It loads the solver.

        suite = solved_suite(read_positions(positions, rules))
    is_clock_given = like_kaggle or move_ms is not None or bank_ms is not None
    if course := given_course_file():
        move_ms, bank_ms = read_clock(move_ms, bank_ms, DEFAULT_MOVE_MS, like_kaggle=like_kaggle)
        limits = replace(
            with_course_limits(limits), allow_solver=bool(course_value("allow_solver"))
        )
    else:
        move_ms, bank_ms = practice_clock(spec, move_ms, bank_ms, like_kaggle=like_kaggle)
    os.environ.update(player_environment())
    if not (usage.REPORTS_WAITING or spec.is_instant):
        note(usage.CLOCK_WITHOUT_WAITING)
    with keeping_prints("check", spec) as prints:
        results = check_up(
            spec,
            move_ms=move_ms,
            bank_ms=bank_ms,
            like_kaggle=like_kaggle,
            rules=rules,
            thorough=thorough,
            suite=suite,
            limits=limits,
            prints=prints,
        )
        has_passed = show_results(results)
    if course:
        from dropfour_client.cli.rehearsal import rehearse

        lines = rehearse(
            entrant,
            (move_ms, bank_ms),
            rules,
            limits,
            is_clock_given=is_clock_given,
            like_kaggle=like_kaggle,
        )
        click.echo("\n".join(["", *map(printable, lines)]))
    if not has_passed:
        raise SystemExit(1)


def show_results(results: Iterable[CheckResult]) -> bool:
    """Print each as it comes, and say whether none has failed."""
    verdicts = set()
    for step, verdict, detail in results:
        verdicts.add(verdict)
        mark = click.style(verdict.ljust(4), fg=_COLOURS[verdict])
        summary, _, rest = printable(detail).partition("\n")
        click.echo(f"{mark}  {step.ljust(max(map(len, STEPS)))}  {summary}".rstrip())
        if rest:
            click.echo(textwrap.indent(rest, " " * 6))
    return "FAIL" not in verdicts
