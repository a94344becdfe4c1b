import json
import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_client.cli.options.clock import clock_options, like_kaggle_option, read_clock
from dropfour_client.cli.options.common import SPEC, SPEC_HELP, seed_option
from dropfour_client.cli.options.confining import confinable
from dropfour_client.cli.options.course import course_options
from dropfour_client.cli.options.openings import openings_option, read_openings
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.cli.options.workers import cluster_option
from dropfour_client.display.progress import note, progress
from dropfour_client.formats.saving import saving_games
from dropfour_client.games.retracing import think_options
from dropfour_client.lab.match import report as match_report
from dropfour_client.lab.match.forfeits import Forfeits, log_paths
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.plan import DEFAULT_GAMES, DEFAULT_MOVE_MS, MOST_GAMES, MatchPlan
from dropfour_client.lab.match.sprt import Sprt
from dropfour_client.lab.match.suite import add_blunders, require_addable
from dropfour_client.lab.match.tally import A, Played
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_client.local.repeating import new_seed, player_environment
from dropfour_protocol import DropfourError, Rules

OnGame = Callable[[Played], None]


@click.command(epilog=SPEC_HELP)
@click.argument("a", type=SPEC)
@click.argument("b", type=SPEC)
@click.option(
    "--games",
    type=click.IntRange(1, MOST_GAMES),
    metavar="N",
    help=f"How many to play.  [default: {DEFAULT_GAMES}; with --sprt, as many as it takes]",
)
@course_options
@clock_options(f"The time for each move.  [default: {DEFAULT_MOVE_MS}]")
@like_kaggle_option
@rules_option
@openings_option()
@click.option(
    "--parallel",
    type=click.IntRange(min=1),
    metavar="N",
    help="Games at once. Bots that think get no more than one game for each core.  "
    "[default: 1; on a cluster, one for each core]",
)
@cluster_option
@seed_option
@click.option("--sprt", is_flag=True, help="Stop as soon as it is known whether A is stronger.")
@click.option("--elo0", type=float, help=f"The SPRT fails this lead.  [default: {Sprt.elo0:g}]")
@click.option("--elo1", type=float, help=f"The SPRT passes this lead.  [default: {Sprt.elo1:g}]")
@click.option("--alpha", type=float, help=f"Its rate of false passes.  [default: {Sprt.alpha}]")
@click.option("--beta", type=float, help=f"Its rate of false failures.  [default: {Sprt.beta}]")
@click.option(
    "--review", is_flag=True, help="Find each bot's blunders, their causes, and its slowest moves."
)
@click.option(
    "--save-blunders",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Review, and add the positions that A got wrong to FILE, for `check --positions`.",
)
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the games as JSON Lines. A file of saved games is replaced; any other is refused.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, from A's side.")
@confinable
def command(
    a: Spec,
    b: Spec,
    *,
    games: int | None,
    move_ms: int | None,
    bank_ms: int | None,
    like_kaggle: bool,
    rules: Rules,
    openings: str | None,
    parallel: int | None,
    cluster: str | None,
    seed: int | None,
    sprt: bool,
    review: bool,
    save_blunders: Path | None,
    save: Path | None,
    as_json: bool,
    limits: Limits,
    **sprt_options: float | None,
) -> None:
    """Find out which of two bots, each a SPEC, is stronger.

    Each opening is played twice, with the seats swapped. Ctrl-C prints the result so far.
    """
    review = review or save_blunders is not None
    if save_blunders:
        if save and save.resolve() == save_blunders.resolve():
            raise click.UsageError("--save and --save-blunders need a file each")
        require_addable(save_blunders, rules)
    given = {name: value for name, value in sprt_options.items() if value is not None}
    test = Sprt(**given) if sprt or given else None
    move_ms, bank_ms = read_clock(move_ms, bank_ms, DEFAULT_MOVE_MS, like_kaggle=like_kaggle)
    os.environ.update(player_environment())
    logs = log_paths("match", a, b)
    plan = MatchPlan(
        (a, b),
        games=games or (MOST_GAMES if test else DEFAULT_GAMES),
        move_ms=move_ms,
        bank_ms=bank_ms,
        seed=new_seed() if seed is None else seed,
        parallel=parallel if parallel and cluster is None else 1,
        logs=logs,
        rules=rules,
        limits=limits,
    )
    match = Match(plan, read_openings(openings, rules, like_kaggle=like_kaggle), test)
    note(match_report.introduction(match))
    try:
        play: Callable[[OnGame], None] = match.play
        if cluster is not None:
            play = partial(_play_on_cluster, match, cluster, parallel)
        with INTERRUPTS.by_any_signal():
            forfeits = Forfeits(logs, note, think_options(match.plan.conditions()))
            distinct = _play(match, play, forfeits, save=save, keep=review)
        if review:
            from dropfour_client.local.running import run

            with progress("games reviewed", len(distinct)) as meter:
                run(match.review(distinct, meter.advance))
        if save_blunders:
            note(add_blunders(save_blunders, match.blunders[A], rules))
    except DropfourError:
        if match.tally.games:
            _print(match, as_json)
        raise
    except KeyboardInterrupt:
        _print(match, as_json)
        raise
    _print(match, as_json)
    if not (review or as_json) and match_report.is_disappointing(match):
        note(f"To see where {match.plan.titles[A]} goes wrong, add --review")


def _print(match: Match, as_json: bool) -> None:
    click.echo(json.dumps(match_report.as_json(match)) if as_json else match_report.as_text(match))


def _play_on_cluster(match: Match, address: str, parallel: int | None, on_game: OnGame) -> None:
    from dropfour_client.lab.match.batches import Batches, require_no_learning
    from dropfour_client.workers.choosing import open_workers

    require_no_learning(match.plan.specs, "--cluster")
    limits, if_lost = match.plan.limits, "the result is of the games so far"
    with open_workers(address, parallel, if_lost=if_lost, limits=limits) as workers:
        batches = Batches(workers, match.plan)
        match.follow(batches.games(match), on_game)


def _play(
    match: Match,
    play: Callable[[OnGame], None],
    forfeits: Forfeits,
    *,
    save: Path | None,
    keep: bool,
) -> list[Played]:
    """Return the distinct games, if asked to `keep` them."""
    distinct: dict[int, Played] = {}
    total = None if match.sprt else match.plan.games
    with ExitStack() as stack:
        write = stack.enter_context(saving_games(save)) if save else None
        meter = stack.enter_context(progress("games", total, lambda: match_report.headline(match)))

        def on_game(game: Played) -> None:
            if write:
                write(game.record)
            if keep:
                distinct.setdefault(game.fingerprint, game)
            forfeits.add(game)
            meter.advance()

        play(on_game)
    return list(distinct.values())
