import click

from dropfour_client.cli.options.common import server_option
from dropfour_client.cli.options.rules import rules_option
from dropfour_client.cli.review import find_games
from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.local.running import run
from dropfour_protocol import Rules


@click.command()
@click.argument("source", metavar="[POSITION]", required=False)
@click.option("--game", "game_id", metavar="ID", help="This game, of a file or the server.")
@server_option
@rules_option
def command(source: str | None, game_id: str | None, url: str, rules: Rules) -> None:
    """Open the analysis board: exact values, why a move loses, and playing on from anywhere.

    POSITION is anything that `review` takes: moves such as 4453, a link, a game's id, or a file,
    whose last game is opened. With none, the board is empty. On a large board, what the solver
    cannot prove in a moment is shown as unknown.
    """
    game = SavedGame((), rules=rules)
    if source or game_id:
        game = find_games(source, game_id, url, rules)[-1]

    from dropfour_client.tui.app import DropfourApp
    from dropfour_client.tui.model.link import Link
    from dropfour_client.tui.screens.analysis import AnalysisScreen

    async def show() -> None:
        await DropfourApp(AnalysisScreen.of_saved(Link.to_nowhere(game.rules), game)).show()

    run(show())
