import click

from dropfour_client.cli.options.rules import rules_option
from dropfour_client.local.running import run
from dropfour_client.tui.model.notebook import load_progress
from dropfour_protocol import Rules


@click.command()
@rules_option
def command(rules: Rules) -> None:
    """Solve puzzles: new ones at your level, and the mistakes from games that you lost.

    Progress is kept in puzzles.json, in the data folder. Each other board has a file of its own.
    """
    load_progress(rules)  # A damaged file is explained before the screen opens.

    from dropfour_client.tui.app import DropfourApp
    from dropfour_client.tui.model.link import Link
    from dropfour_client.tui.screens.puzzle import PuzzleScreen

    async def show() -> None:
        await DropfourApp(PuzzleScreen(Link.to_nowhere(rules))).show()

    run(show())
