from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_protocol import Rules, parse_moves
from dropfour_protocol import messages as wire
from tests.client.tui.driving import in_game, in_lobby, opened
from tests.wire import server_here

WIDE = Rules(11, 9, 5)


async def test_a_wide_board_is_played_with_letters_that_are_otherwise_commands():
    async with server_here(rules=Rules(16, 16, 3)) as url, in_game(url) as (user, other):
        for ours, theirs in (("m", 1), ("h", 1), ("n", 4), ("a", 4)):
            await user.drops(ours)
            await other.drops(theirs)
        await user.drops("o")
        end = await other.hears(wire.End)
        await user.sees("You win", "O ● ● O ● ● ● X ● ● ● ● ★ ★ ★ ●")

        assert end.moves == (12, 0, 7, 0, 13, 3, 0, 3, 14)


async def test_a_window_that_is_too_small_for_the_board_says_what_it_needs():
    async with server_here(rules=Rules(16, 16)) as url, in_game(url, size=(70, 20)) as (user, _):
        await user.sees("too small", "70×21")
        await user.pilot.resize_terminal(70, 21)
        await user.sees("a b c d e f g h i j k l m n o p")


async def test_a_large_boards_opening_is_unknown_and_a_near_loss_is_exact():
    async with server_here(rules=Rules(8, 7)) as url, in_lobby(url) as user:
        await user.press("v")
        await user.press(*"81818", "enter")
        await user.sees("Analysis", "L1", "The result is unknown", "8 loses.")


async def test_where_a_letter_drops_a_disc_its_capital_is_the_command():
    game = SavedGame.of(parse_moves("kakakakak", rules=WIDE))
    async with opened(AnalysisScreen.of_saved(Link.to_nowhere(WIDE), game)) as user:
        await user.sees("overlooked a threat", "100%, 4 unknown")
        await user.press("b")
        await user.sees("Not that one", "Column b does not block the five")
        await user.press("k")
        await user.sees("Nothing is known against that", "G Other line")
        await user.press("G")
        await user.sees("Column a does not block")
