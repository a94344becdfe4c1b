from textual import events

from dropfour_protocol import draw_board, parse_moves
from tests.client.tui.driving import in_lobby


async def test_a_grid_pasted_into_the_lobby_is_shown_with_its_scores(server):
    async with in_lobby(server.url) as user:
        # Terminals paste line ends as carriage returns.
        user.app.post_message(events.Paste(draw_board(parse_moves("443")).replace("\n", "\r")))
        await user.sees("Second player to move", "Best is", "order is a guess")
        assert user.screen.board_view.board == parse_moves("443")

        await user.press("left")
        await user.sees("First player to move", "given")
        await user.press("escape")
        await user.sees("Quick play")


async def test_a_typed_position_can_be_mended_and_reviewed(server):
    async with in_lobby(server.url) as user:
        await user.press("v")
        await user.sees("Which position?")
        user.screen.query_one("TextArea").text = "d1 d3 [/x]"
        await user.press("enter")
        await user.sees("but that disc")

        user.screen.query_one("TextArea").text = "4455667"
        await user.press("enter")
        await user.sees("O to move", "allowed a double threat")
        await user.press("end")
        await user.sees("First player wins")
