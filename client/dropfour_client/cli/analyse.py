import click

from dropfour_client.cli.options.common import server_option
from dropfour_client.cli.review import find_games
from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.local.running import run


@click.command()
@click.argument("source", metavar="[POSITION]", required=False)
@click.option("--game", "game_id", metavar="ID", help="This game, of a file or the server.")
@server_option
def command(source: str | None, game_id: str | None, url: str) -> None:
    """Open the analysis board: exact values, why a move loses, and playing on from anywhere.

    POSITION is anything that `review` takes: moves such as 4453, a link, a game's id, or a file,
    whose last game is opened. With none, the board is empty.
    """
    game = find_games(source, game_id, url)[-1] if source or game_id else SavedGame(())
    game.rules.require_standard("analysis needs the solver, which knows")

    from dropfour_client.tui.app import DropfourApp
    from dropfour_client.tui.model.link import Link
    from dropfour_client.tui.screens.analysis import AnalysisScreen

    async def show() -> None:
        await DropfourApp(AnalysisScreen.of_saved(Link.to_nowhere(), game)).show()

    run(show())
