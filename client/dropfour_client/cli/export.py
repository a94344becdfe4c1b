import os
from pathlib import Path

import click

from dropfour_bots.isolation.limits import ConfineOptions, Limits
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_client.cli.check import show_results
from dropfour_client.cli.options.common import SPEC
from dropfour_client.cli.options.confining import confine_options
from dropfour_client.lab.check.checkup import check_up
from dropfour_client.lab.check.practice import keeping_prints
from dropfour_client.lab.export.exporting import export
from dropfour_client.local.repeating import player_environment
from dropfour_protocol import DropfourError
from dropfour_protocol.errors import listed
from dropfour_protocol.files import replacing
from dropfour_protocol.messages import LADDER_BANK_MS, LADDER_MOVE_MS
from dropfour_protocol.safety import printable
from dropfour_protocol.temporary import private_folder


@click.command()
@click.argument("spec", type=SPEC)
@click.option("--kaggle", is_flag=True, help="Export for Kaggle's ConnectX.  [required]")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="submission.py",
    show_default=True,
    help="FILE.py or FILE.tar.gz. An earlier export is replaced; any other file is refused.",
)
@confine_options("auto", solver=False)
def command(spec: Spec, *, kaggle: bool, out: Path, confining: ConfineOptions) -> None:
    """Write a Python bot, with its helpers and data, as a file that needs no Dropfour.

    SPEC is a Python file, a notebook, a folder or an archive, with any options. The export first
    plays under Kaggle's conditions, and is written only if it would forfeit no games.
    """
    if not kaggle:
        raise click.UsageError("say where the bot is to play; add --kaggle")
    os.environ.update(player_environment())
    # Confined, it cannot pass by reading a file that only this machine has.
    limits = confining.applied_to(Limits.from_environment(), default="auto")
    made = export(spec, out, limits)
    with private_folder() as folder, keeping_prints("export", spec) as prints:
        draft = folder / ("submission.py" if out.suffix.lower() == ".py" else "submission.tar.gz")
        draft.write_bytes(made.data)
        results = check_up(
            inspect_spec(str(draft)),
            move_ms=LADDER_MOVE_MS,
            bank_ms=LADDER_BANK_MS,
            measures=False,
            limits=limits,
            prints=prints,
        )
        has_passed = show_results(results)
    files = printable(listed(made.files))
    if not has_passed:
        raise DropfourError(
            f"the export would forfeit games, so {out} was not written. It held {files}, and our "
            "Board and Bot, but no solver or built-in bot. If it lacks a file, export a folder"
        )
    with replacing(out) as file:
        file.write(made.data)
    click.echo(f"Wrote {out} ({-(-len(made.data) // 1024):,} KB), which holds {files}.")
    if made.packages:
        click.echo(printable(f"Kaggle must have what it imports: {', '.join(made.packages)}."))
