import signal
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from dropfour_bots.isolation.limits import (
    LARGEST_SETTING,
    VARIABLES,
    Limits,
)
from dropfour_client.cli.options.clock import clock_options, like_kaggle_option, read_clock
from dropfour_client.cli.options.common import SPEC_HELP, seed_option
from dropfour_client.cli.options.confining import tournament_confine_options
from dropfour_client.cli.options.course import course_options, given_course
from dropfour_client.cli.options.formats import check_format, format_options
from dropfour_client.cli.options.grading import grading_options
from dropfour_client.cli.options.openings import given_openings, openings_option
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.cli.options.workers import cluster_option
from dropfour_client.display.progress import note
from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS
from dropfour_protocol import DropfourError, Rules

_MOST_GAMES_A_PAIRING = 10_000


@click.command(epilog=SPEC_HELP)
@click.argument("entrants", metavar="FOLDER_OR_SPECS...", nargs=-1, required=True)
@click.option(
    "--gauntlet",
    metavar="SPEC",
    multiple=True,
    help="Everyone plays only this bot. Repeat it for several.  [default: a round robin]",
)
@format_options
@click.option(
    "--games",
    type=click.IntRange(2, _MOST_GAMES_A_PAIRING),
    metavar="N",
    help="Games in each pairing: two from each opening.  "
    "[default: 2; if graded, enough to give each entry 200]",
)
@course_options
@clock_options(f"The time for each move.  [default: {DEFAULT_MOVE_MS}]")
@like_kaggle_option
@rules_option
@openings_option("random:4; if graded, balanced:6")
@seed_option
@click.option(
    "--tie-break",
    is_flag=True,
    help="Order equal points by whom they were won against.  [default: they share a rank]",
)
@click.option("--main", metavar="NAME", help="The file that plays, in a folder with several bots.")
@click.option(
    "--start-seconds",
    type=click.IntRange(1, LARGEST_SETTING),
    metavar="S",
    help=f"The time to load.  [default: {VARIABLES['start_seconds']}, or {Limits.start_seconds}]",
)
@click.option(
    "--memory-mb",
    type=click.IntRange(1, LARGEST_SETTING),
    metavar="MB",
    help=f"Each bot's memory.  [default: {VARIABLES['memory_mb']}, or {Limits.memory_mb}]",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="Where the results go.  [default: FOLDER-results, or tournament-results]",
)
@click.option(
    "--parallel",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most games at once.  [default and limit: one for each core]",
)
@cluster_option
@click.option(
    "--update",
    is_flag=True,
    help="Accept new, edited and removed entries, and try broken ones again. Other games stand.",
)
@click.option("--restart", is_flag=True, help="Set the saved games aside, and play them all again.")
@tournament_confine_options
@grading_options
@click.option("--dry-run", is_flag=True, help="Show who was found and which file plays, and stop.")
@click.option("--json", "as_json", is_flag=True, help="Print the standings as JSON.")
def command(
    entrants: tuple[str, ...],
    *,
    move_ms: int | None,
    bank_ms: int | None,
    like_kaggle: bool,
    rules: Rules,
    openings: str | None,
    start_seconds: int | None,
    memory_mb: int | None,
    dry_run: bool,
    as_json: bool,
    **rest: Any,
) -> None:
    """Play bots against each other, and write standings, a gradebook and a report.

    Give a course platform's download; or a folder or a zip, of bot files or of one folder for
    each student; or SPECs.
    A broken entry keeps its row and stops nobody. If it is interrupted, the same command resumes.
    """
    from dropfour_bots.submissions.items import is_foreign
    from dropfour_client.tournament import outputs
    from dropfour_client.tournament.run import TournamentRun

    limits = Limits.from_environment()
    limits = replace(
        limits,
        start_seconds=start_seconds or limits.start_seconds,
        memory_mb=memory_mb or limits.memory_mb,
    )
    # The second time, a shell's `*` names the first time's results too.
    entrants = tuple(text for text in entrants if not is_foreign(Path(text)))
    move_ms, bank_ms = read_clock(move_ms, bank_ms, DEFAULT_MOVE_MS, like_kaggle=like_kaggle)
    tournament = TournamentRun(
        entrants=entrants,
        move_ms=move_ms,
        bank_ms=bank_ms,
        openings=given_openings(openings, rules, like_kaggle=like_kaggle),
        rules=rules,
        limits=limits,
        course=given_course(),
        **rest,
    )
    if tournament.games and tournament.games % 2:
        raise click.UsageError(
            f"--games must be even, so that both bots get each seat; try {tournament.games + 1}"
        )
    check_format(tournament.format, tournament.rounds)
    if tournament.gauntlet and tournament.format != "round-robin":
        raise click.UsageError("--gauntlet says who meets already; leave out --format")
    if tournament.update and tournament.restart:
        raise click.UsageError("--update and --restart exclude each other; give one")
    if dry_run:
        click.echo(tournament.preview(as_json=as_json))
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    standings = tournament.run()
    if as_json:
        click.echo(outputs.as_json(standings, tournament.folder))
    else:
        outputs.print_table(standings)
    folder = tournament.folder
    note(outputs.where(folder))
    if not standings.games and not tournament.grading.gradescope:
        raise DropfourError(f"no two entrants could play; see the logs in {folder / 'logs'}")
