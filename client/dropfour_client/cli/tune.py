import json
import os
from contextlib import suppress
from pathlib import Path

import click

from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.versions import bot_version
from dropfour_client.cli.options.clock import clock_options, read_clock
from dropfour_client.cli.options.common import SPEC, SPEC_HELP, seed_option
from dropfour_client.cli.options.confining import confinable
from dropfour_client.cli.options.course import course_options
from dropfour_client.cli.options.openings import openings_option, read_openings
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.cli.options.workers import cluster_option, parallel_option
from dropfour_client.display.progress import note, progress
from dropfour_client.display.words import counted
from dropfour_client.games.openings import DEFAULT_OPENINGS
from dropfour_client.lab.match import report as match_report
from dropfour_client.lab.match.batches import Batches, require_no_learning
from dropfour_client.lab.match.forfeits import Forfeits, log_paths
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS, MOST_GAMES, MatchPlan
from dropfour_client.lab.match.tally import Played
from dropfour_client.lab.tuning import report, saved
from dropfour_client.lab.tuning.ranges import read_ranges
from dropfour_client.lab.tuning.spsa import Spsa
from dropfour_client.lab.tuning.tuner import TRIAL_GAMES, Tuner
from dropfour_client.local.repeating import new_seed, player_environment
from dropfour_client.workers.choosing import open_workers
from dropfour_protocol import Rules

_RESUMES = "the same command resumes"
_FEWEST_TEST_GAMES = 100


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@click.option(
    "--vary",
    metavar="NAME=LOW..HIGH",
    multiple=True,
    required=True,
    help="A numeric option of the bot, and its range. Repeat it for several.",
)
@click.option(
    "--games",
    type=click.IntRange(TRIAL_GAMES, MOST_GAMES),
    metavar="N",
    default=2000,
    show_default=True,
    help="How many to tune on.",
)
@click.option(
    "--test-games",
    type=click.IntRange(2, MOST_GAMES),
    metavar="N",
    help=f"How many to test the result on.  [default: a fifth, and at least {_FEWEST_TEST_GAMES}]",
)
@course_options
@clock_options(f"The time for each move.  [default: {DEFAULT_MOVE_MS}]")
@rules_option
@openings_option()
@seed_option
@parallel_option
@cluster_option
@click.option("--restart", is_flag=True, help="Start again, where the command would resume.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@confinable
def command(
    spec: Spec,
    *,
    vary: tuple[str, ...],
    games: int,
    test_games: int | None,
    move_ms: int | None,
    bank_ms: int | None,
    rules: Rules,
    openings: str | None,
    seed: int | None,
    parallel: int | None,
    cluster: str | None,
    restart: bool,
    as_json: bool,
    limits: Limits,
) -> None:
    """Find the best values of a bot's numeric options, by playing it against itself.

    It starts from the SPEC's values, or else the bot's defaults, and ends with a match of fresh
    games against them. After Ctrl-C, the same command resumes.
    """
    require_no_learning([spec], "tune")
    ranges = read_ranges(spec, vary)
    move_ms, bank_ms = read_clock(move_ms, bank_ms, DEFAULT_MOVE_MS)
    openings = openings or DEFAULT_OPENINGS
    starts = read_openings(openings, rules)
    settings = [spec, bot_version(spec), *vary, games, move_ms, bank_ms, rules, openings, seed]
    path = saved.path_for(list(map(str, settings)))
    spsa = Spsa.start(games // TRIAL_GAMES, [one.start_place for one in ranges])
    if not restart and (earlier := saved.load(path, spsa)):
        seed, spsa = earlier.seed, earlier.spsa
    seed = new_seed() if seed is None else seed
    test_games = test_games or max(games // 10 * 2, _FEWEST_TEST_GAMES)
    plan = MatchPlan(
        (spec, spec), test_games, move_ms, seed, bank_ms=bank_ms, rules=rules, limits=limits
    )
    tuner = Tuner(plan, starts, ranges, spsa)
    note(report.introduction(tuner))
    if spsa.done:
        done = counted(spsa.done * TRIAL_GAMES, "game")
        note(f"Resuming after {done}; --restart would start again")
    os.environ.update(player_environment())
    forfeits = Forfeits(log_paths("tune", spec, spec), note)
    try:
        with (
            open_workers(cluster, parallel, if_lost=_RESUMES, limits=limits) as workers,
            FORK_SERVER.in_use(),
        ):
            batches = Batches(workers, plan)
            tuner.try_ends(batches)
            _tune(tuner, batches, forfeits, seed, path)
            test = _test(tuner, batches, forfeits)
    except KeyboardInterrupt:
        note(f"Stopped at {report.describe(tuner.best)}, which is untested; {_RESUMES}")
        raise
    click.echo(json.dumps(report.as_json(tuner, test)) if as_json else report.as_text(tuner, test))
    with suppress(OSError):
        path.unlink()


def _tune(tuner: Tuner, batches: Batches, forfeits: Forfeits, seed: int, path: Path) -> None:
    left = (tuner.spsa.trials - tuner.spsa.done) * TRIAL_GAMES
    with progress("games", left, lambda: report.describe(tuner.best)) as meter:

        def on_game(game: Played) -> None:
            forfeits.add(game)
            meter.advance()

        for _ in tuner.rounds(batches, on_game):
            saved.save(path, seed, tuner.spsa)


def _test(tuner: Tuner, batches: Batches, forfeits: Forfeits) -> Match:
    test = tuner.test()
    note(f"Testing {report.describe(tuner.best)} against the starting values")
    with progress("games", test.plan.games, lambda: match_report.headline(test)) as meter:

        def on_game(game: Played) -> None:
            forfeits.add(game)
            meter.advance()

        test.follow(batches.games(test, tuner.test_options), on_game)
    return test
