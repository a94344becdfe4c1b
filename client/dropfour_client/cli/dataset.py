import re
from pathlib import Path

import click

from dropfour_client.cli.options.common import seed_option
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.cli.options.workers import cluster_option, parallel_option
from dropfour_client.display.progress import note, progress
from dropfour_client.display.words import counted
from dropfour_client.formats.scored_positions import WRITERS
from dropfour_client.lab.training.dataset import (
    MOST_POSITIONS,
    Scored,
    Wanted,
    require_possible,
    scored_positions,
    usual_plies,
)
from dropfour_client.local.repeating import new_seed
from dropfour_client.workers.choosing import open_workers
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.files import replacing

_PLIES = re.compile(r"\s*([0-9]{1,3})\s*(?:(?:\.\.|-)\s*([0-9]{1,3})\s*)?")


def _read_plies(text: str, rules: Rules) -> range:
    written = _PLIES.fullmatch(text)
    plies = range(int(written[1]), int(written[2] or written[1]) + 1) if written else range(0)
    if not plies or plies[-1] >= rules.cells:
        raise click.BadParameter(
            f"write LOW..HIGH, rising, from 0 to {rules.cells - 1}, as in 8..14; not {text!r}",
            param_hint="'--plies'",
        )
    return plies


@click.command()
@click.option(
    "--positions",
    "count",
    type=click.IntRange(1, MOST_POSITIONS),
    metavar="N",
    required=True,
    help="How many to write.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The file to write or replace: FILE.csv or FILE.npz.",
)
@click.option(
    "--plies",
    metavar="LOW..HIGH",
    help="How many discs the positions have.  "
    "[default: 8..36; on another board, those that are quick to solve]",
)
@click.option(
    "--all",
    "every_kind",
    is_flag=True,
    help="Also take positions with a win in one, and those where every move has the same result.",
)
@rules_option
@seed_option
@parallel_option
@cluster_option
def command(
    *,
    count: int,
    out: Path,
    plies: str | None,
    rules: Rules,
    every_kind: bool,
    seed: int | None,
    parallel: int | None,
    cluster: str | None,
) -> None:
    """Write distinct positions in which the choice matters, with the exact score of every column.

    A position and its mirror image count as one. Ctrl-C writes the positions so far.
    """
    if not (write := WRITERS.get(out.suffix.lower())):
        raise click.UsageError(f"--out must end in .csv or .npz, unlike {out.name!r}")
    seed = new_seed() if seed is None else seed
    discs = usual_plies(rules) if plies is None else _read_plies(plies, rules)
    require_possible(wanted := Wanted(count, discs, seed, rules, every_kind))
    rows: list[Scored] = []
    stop: BaseException | None = None
    # The file is opened first, so that a bad path costs no work.
    with (
        replacing(out) as file,
        open_workers(cluster, parallel, if_lost="what was scored is kept") as workers,
    ):
        note(
            f"Scoring {counted(count, 'position')} of {discs[0]} to {discs[-1]} plies, seed {seed}"
        )
        try:
            with progress("positions", count) as meter:
                for row in scored_positions(wanted, workers):
                    rows.append(row)
                    meter.advance()
        except (KeyboardInterrupt, DropfourError) as cause:
            if not rows:
                raise
            stop = cause
        write(file, rows, rules)
    click.echo(f"Wrote {counted(len(rows), 'position')} to {out}")
    if stop:
        raise stop
