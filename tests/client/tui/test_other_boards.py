from dropfour_protocol import Rules
from dropfour_protocol import messages as wire
from tests.client.tui.driving import in_game, in_lobby
from tests.wire import server_here


async def test_a_wide_board_is_played_with_letters_that_are_otherwise_commands():
    async with server_here(rules=Rules(16, 16, 3)) as url, in_game(url) as (user, other):
        for ours, theirs in (("m", 1), ("h", 1), ("n", 4), ("a", 4)):
            await user.drops(ours)
            await other.drops(theirs)
        await user.drops("o")
        end = await other.hears(wire.End)
        await user.sees("You win", "O ● ● O ● ● ● X ● ● ● ● ★ ★ ★ ●")

        assert end.moves == (12, 0, 7, 0, 13, 3, 0, 3, 14)
        assert "Review" not in user.text


async def test_a_window_that_is_too_small_for_the_board_says_what_it_needs():
    async with server_here(rules=Rules(16, 16)) as url, in_game(url, size=(70, 20)) as (user, _):
        await user.sees("too small", "70×21")
        await user.pilot.resize_terminal(70, 21)
        await user.sees("a b c d e f g h i j k l m n o p")


async def test_what_needs_the_solver_is_left_out_and_says_why():
    async with server_here(rules=Rules(8, 7)) as url:
        async with in_lobby(url) as user:
            assert "Position" not in user.text
            await user.press("v")
            await user.sees("Lobby · 8x7", "only 7x6, not 8x7")
        async with in_game(url, rated=False) as (user, _):
            assert "Hint" not in user.text
            await user.press("h")
            await user.sees("1-8 Drop", "only 7x6, not 8x7")
