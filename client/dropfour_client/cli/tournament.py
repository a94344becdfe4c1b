from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dropfour_bots.isolation.limits import (
    LARGEST_SETTING,
    VARIABLES,
    ConfineOptions,
    Limits,
)
from dropfour_client.cli.options.clock import clock_options, like_kaggle_option, read_clock
from dropfour_client.cli.options.common import SPEC_HELP, seed_option_with
from dropfour_client.cli.options.confining import tournament_confine_options
from dropfour_client.cli.options.course import course_options, given_course
from dropfour_client.cli.options.course_file import CourseCommand, Defaults, course_secrets
from dropfour_client.cli.options.formats import check_format, format_options
from dropfour_client.cli.options.grading import grading_options
from dropfour_client.cli.options.openings import openings_option
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.cli.options.workers import cluster_option
from dropfour_client.display.progress import note
from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_client.tournament.model import MOST_GAMES_A_PAIRING
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.messages import Format

if TYPE_CHECKING:
    from dropfour_client.tournament.grading.options import GradingOptions

# One course file serves the whole class and Gradescope's autograder, which grades one submission.
_FOR_A_CLASS = ("roster", "grade_column", "missing", "overwrite", "groups", "aliases", "cluster")


class _Tournament(CourseCommand):
    def defaults(self, values: Defaults, given: Defaults) -> Defaults:
        unused = _FOR_A_CLASS if "gradescope" in given else ()
        return {key: value for key, value in values.items() if key not in unused}


@click.command(cls=_Tournament, epilog=SPEC_HELP)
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
    type=click.IntRange(2, MOST_GAMES_A_PAIRING),
    metavar="N",
    help="Games in each pairing: two from each opening.  "
    "[default: 2; if graded, enough to give each entry 200]",
)
@course_options
@clock_options(f"The time for each move.  [default: {DEFAULT_MOVE_MS}]")
@like_kaggle_option
@rules_option
@openings_option("random:4; if graded, balanced:6 where the board allows")
@seed_option_with("random; if graded, 1")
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
@click.option("--dry-run", is_flag=True, help="Show who was found, and any rubric, and stop.")
@click.option("--json", "as_json", is_flag=True, help="Print the standings as JSON.")
def command(
    entrants: tuple[str, ...],
    *,
    gauntlet: tuple[str, ...],
    format: Format,
    rounds: int | None,
    games: int | None,
    move_ms: int | None,
    bank_ms: int | None,
    like_kaggle: bool,
    rules: Rules,
    openings: str | None,
    seed: int | None,
    tie_break: bool,
    main: str | None,
    start_seconds: int | None,
    memory_mb: int | None,
    out: Path | None,
    parallel: int | None,
    cluster: str | None,
    update: bool,
    restart: bool,
    confining: ConfineOptions,
    grading: "GradingOptions",
    dry_run: bool,
    as_json: bool,
) -> None:
    """Play bots against each other, and write standings, a gradebook and a report.

    Give a course platform's download; or a folder or a zip, of bot files or of one folder for
    each student; or SPECs.
    A broken entry keeps its row and stops nobody. If it is interrupted, the same command resumes.
    """
    from dropfour_bots.submissions.items import is_foreign
    from dropfour_client.cli.options.rubric import course_openings, given_parts
    from dropfour_client.tournament import outputs
    from dropfour_client.tournament.grading.rubric import beyond_perfect
    from dropfour_client.tournament.run import TournamentRun
    from dropfour_client.tournament.terms import Terms

    if games and games % 2:
        raise click.UsageError(
            f"--games must be even, so that both bots get each seat; try {games + 1}"
        )
    check_format(format, rounds)
    if gauntlet and format != "round-robin":
        raise click.UsageError("--gauntlet says who meets already; leave out --format")
    if update and restart:
        raise click.UsageError("--update and --restart exclude each other; give one")
    parts = given_parts(rules, has_class=not grading.gradescope, has_files=True)
    if parts and (gauntlet or format != "round-robin"):
        raise click.UsageError(
            "the course's parts say who meets already; leave out --gauntlet and --format"
        )
    limits = Limits.from_environment()
    clock = read_clock(move_ms, bank_ms, DEFAULT_MOVE_MS, like_kaggle=like_kaggle)
    terms = Terms(
        format=format,
        rounds=rounds,
        games=games,
        move_ms=clock[0],
        bank_ms=clock[1],
        is_clock_given=like_kaggle or move_ms is not None or bank_ms is not None,
        rules=rules,
        openings=course_openings(openings, rules, like_kaggle=like_kaggle),
        seed=seed,
        parts=parts,
    )
    tournament = TournamentRun(
        # The second time, a shell's `*` names the first time's results too.
        entrants=tuple(text for text in entrants if not is_foreign(Path(text))),
        gauntlet=gauntlet,
        terms=terms,
        tie_break=tie_break,
        main=main,
        course=given_course(),
        limits=replace(
            limits,
            start_seconds=start_seconds or limits.start_seconds,
            memory_mb=memory_mb or limits.memory_mb,
        ),
        out=out,
        parallel=parallel,
        cluster=cluster,
        update=update,
        restart=restart,
        confining=confining,
        grading=replace(grading, has_rubric=bool(parts)),
        secrets=tuple(course_secrets()),
    )
    if dry_run:
        click.echo(tournament.preview(as_json=as_json))
        return
    with INTERRUPTS.by_any_signal():
        standings = tournament.run()
    if as_json:
        click.echo(outputs.as_json(standings, tournament.folder))
    else:
        outputs.print_table(standings)
    folder = tournament.folder
    note("\n".join([*beyond_perfect(standings), outputs.where(folder)]))
    if not standings.has_results and not tournament.grading.gradescope:
        raise DropfourError(f"no two entrants could play; see the logs in {folder / 'logs'}")
