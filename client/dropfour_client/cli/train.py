import json
import os
from collections.abc import Callable

import click

from dropfour_bots.registry import BUILT_IN, require_playable
from dropfour_bots.spec import Spec
from dropfour_client.cli.options.clock import clock_options, read_clock
from dropfour_client.cli.options.common import SPEC, SPEC_HELP, seed_option
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.display.progress import note, progress
from dropfour_client.lab.match.forfeits import Forfeits, log_paths
from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS, MOST_GAMES, MatchPlan
from dropfour_client.lab.match.tally import Played
from dropfour_client.lab.training import report as training_report
from dropfour_client.lab.training.training import Training
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_client.local.repeating import new_seed, player_environment
from dropfour_client.local.running import run
from dropfour_protocol import DropfourError, Rules


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@click.option("--against", type=SPEC, help="The opponent.  [default: dumb]")
@click.option(
    "--games",
    type=click.IntRange(min=1),
    metavar="N",
    required=True,
    help="How many to learn from.",
)
@clock_options(f"The time for each move.  [default: {DEFAULT_MOVE_MS}]")
@rules_option
@seed_option
@click.option("--json", "as_json", is_flag=True, help="Print the learning curve as JSON.")
def command(
    spec: Spec,
    against: Spec | None,
    games: int,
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
    require_playable(spec.kind, rules)
    if spec.is_built_in and BUILT_IN[spec.kind].training == "self-play":
        if against or move_ms or bank_ms:
            raise DropfourError(
                f"{spec.kind} plays itself, with no clock; drop --against, --move-ms and --bank-ms"
            )
        train_ntuple(spec, games=games, seed=seed, as_json=as_json)
        return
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
    _with_report(lambda: _train(training, Forfeits(logs, note)), lambda: _report(training, as_json))


def train_ntuple(spec: Spec, *, games: int, seed: int | None, as_json: bool) -> None:
    from dropfour_client.lab.training.self_play import resumed

    with resumed(spec, seed) as self_play:
        network = self_play.network
        earlier = f" after the {network.games:,} in {self_play.path}" if network.games else ""
        note(f"Training ntuple against itself: {games:,} games{earlier}, seed {network.seed}")
        report = self_play.as_json if as_json else self_play.as_text
        _with_report(lambda: run(self_play.train(games)), report)


def _with_report(train: Callable[[], None], report: Callable[[], str]) -> None:
    """Ctrl-C prints it too."""
    try:
        train()
    except KeyboardInterrupt:
        click.echo(report())
        raise
    click.echo(report())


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
