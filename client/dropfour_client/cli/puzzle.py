import click

from dropfour_client.local.running import run
from dropfour_client.tui.model.notebook import load_progress


@click.command()
def command() -> None:
    """Solve puzzles: new ones at your level, and the mistakes from games that you lost.

    Progress is kept in puzzles.json, in the data folder.
    """
    load_progress()  # A damaged file is explained before the screen opens.

    from dropfour_client.tui.app import DropfourApp
    from dropfour_client.tui.model.link import Link
    from dropfour_client.tui.screens.puzzle import PuzzleScreen

    async def show() -> None:
        await DropfourApp(PuzzleScreen(Link.to_nowhere())).show()

    run(show())
