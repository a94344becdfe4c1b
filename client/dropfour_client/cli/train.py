import json
import os

import click

from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import Spec
from dropfour_client.cli.options.clock import clock_options, read_clock
from dropfour_client.cli.options.common import SPEC, SPEC_HELP, seed_option
from dropfour_client.cli.options.rules import rules_are_given, rules_option
from dropfour_client.display.progress import note, progress
from dropfour_client.lab.match.forfeits import Forfeits, log_paths
from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS, MOST_GAMES, MatchPlan
from dropfour_client.lab.match.tally import Played
from dropfour_client.lab.training import report as training_report
from dropfour_client.lab.training.training import Training
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_client.local.repeating import new_seed, player_environment
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.connection import server_url

_MOST_MINUTES = 1_000_000


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@click.option("--against", type=SPEC, help="The opponent.  [default: dumb]")
@click.option("--games", type=click.IntRange(min=1), metavar="N", help="How many to learn from.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, _MOST_MINUTES, min_open=True),
    metavar="M",
    help="For ntuple: how long to train.",
)
@click.option(
    "--threads",
    type=click.IntRange(min=1),
    metavar="N",
    help="For ntuple: learn on up to this many cores.  [default: 1]",
)
@click.option("--server", "url", metavar="URL", help="For ntuple: play on this ladder meanwhile.")
@click.option("--name", help="Its name there.  [default: USER-ntuple]")
@clock_options(f"The time for each move.  [default: {DEFAULT_MOVE_MS}]")
@rules_option
@seed_option
@click.option("--json", "as_json", is_flag=True, help="Print the learning curve as JSON.")
def command(
    spec: Spec,
    against: Spec | None,
    games: int | None,
    minutes: float | None,
    threads: int | None,
    url: str | None,
    name: str | None,
    move_ms: int | None,
    bank_ms: int | None,
    rules: Rules,
    seed: int | None,
    as_json: bool,
) -> None:
    """Teach a learning bot, and show its learning curve. Ctrl-C keeps what it has learned.

    `learner` plays the opponent from the empty board, seats alternating, and is tested before and
    after with learn=off. It adds to the house learner's memory, unless memory= names another file.
    `ntuple` plays itself.
    """
    if not (games or (minutes and minutes > 0)):  # No range excludes NaN.
        raise click.UsageError("say how long to train, with --games N, or --minutes M for ntuple")
    if name and not url:
        raise click.UsageError("--name is for a ladder; add --server")
    if spec.is_built_in and BUILT_IN[spec.kind].training == "self-play":
        if against or move_ms or bank_ms:
            raise DropfourError(
                f"{spec.kind} plays itself, with no clock; drop --against, --move-ms and --bank-ms"
            )
        from dropfour_client.cli.train_ntuple import train_ntuple

        train_ntuple(
            spec,
            games=games,
            minutes=minutes,
            threads=threads or 1,
            rules=rules if rules_are_given() else None,
            seed=seed,
            url=url and server_url(url),
            name=name,
            as_json=as_json,
        )
        return
    if minutes or threads or url or not games:
        raise click.UsageError("--minutes, --threads and --server are for ntuple; give --games")
    if games > MOST_GAMES:
        raise DropfourError(f"one run plays at most {MOST_GAMES:,} games; train again for more")
    against = against or Spec("dumb")
    logs = log_paths("train", spec, against)
    seed = new_seed() if seed is None else seed
    move_ms, bank_ms = read_clock(move_ms, bank_ms, DEFAULT_MOVE_MS)
    os.environ.update(player_environment())
    plan = MatchPlan((spec, against), games, move_ms, seed, bank_ms=bank_ms, logs=logs, rules=rules)
    training = Training.prepare(plan)
    note(f"Training {plan.titles[0]} against {plan.titles[1]}: {games:,} games, seed {seed}")
    try:
        _train(training, Forfeits(logs, note))
    except KeyboardInterrupt:
        click.echo(_report(training, as_json))
        raise
    click.echo(_report(training, as_json))


def _train(training: Training, forfeits: Forfeits) -> None:
    total = training.plan.games + 2 * training.test_games
    with progress("games", total, lambda: training_report.headline(training)) as meter:

        def on_game(game: Played) -> None:
            forfeits.add(game)
            meter.advance()

        with INTERRUPTS.by_any_signal():
            training.run(on_game)


def _report(training: Training, as_json: bool) -> str:
    report = training_report
    return json.dumps(report.as_json(training)) if as_json else report.as_text(training)
