import json
from pathlib import Path

import click

from dropfour_client.display.progress import note, progress
from dropfour_client.lab.experiments import report
from dropfour_client.lab.experiments.charts import charts
from dropfour_client.lab.experiments.findings import findings
from dropfour_client.lab.experiments.plan import courses
from dropfour_client.lab.experiments.running import TrialResult, run_courses
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_protocol.files import replacing


@click.command()
@click.option(
    "--seeds",
    type=click.IntRange(1, 100),
    metavar="N",
    default=3,
    show_default=True,
    help="How many times to run each experiment.",
)
@click.option("--quick", is_flag=True, help="Play a fiftieth of the games, to see that it works.")
@click.option(
    "--charts",
    "folder",
    type=click.Path(path_type=Path, file_okay=False, writable=True),
    metavar="FOLDER",
    help="Draw learner.svg and montecarlo.svg there.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def command(seeds: int, quick: bool, folder: Path | None, as_json: bool) -> None:
    """Rerun the Monte Carlo and learning experiments, beside their published figures.

    It plays with memories of its own, for a few minutes.
    Ctrl-C prints the experiments that have finished.
    """
    plan, numbers = courses(quick=quick), range(1, seeds + 1)
    results = {trial.key: TrialResult(trial) for course in plan for trial in course}
    total = seeds * sum(result.trial.games for result in results.values())
    note(f"Playing {total:,} games")
    try:
        with INTERRUPTS.by_any_signal(), progress("games", total) as meter:
            run_courses(plan, numbers, results, meter.advance)
    finally:
        if found := list(findings(results.values())):
            text = json.dumps(report.as_json(found, numbers)) if as_json else report.as_text(found)
            click.echo(text)
    if folder:
        for name, chart in charts(found).items():
            with replacing(folder / name) as file:
                file.write(chart.encode())
