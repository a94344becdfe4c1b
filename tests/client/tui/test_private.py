"""Games with real servers and real bot processes behind them."""

import psutil

from dropfour_bots.registry import MEMORY
from dropfour_bots.spec import parse_spec
from dropfour_client.local.processes import bot_process, private_server
from dropfour_client.tui.screens.private import PrivateScreen
from dropfour_protocol.files import FileLock
from tests.client.tui.driving import in_lobby, opened, play_out
from tests.support import eventually


def children():
    return {child.pid for child in psutil.Process().children()}


async def play_leftmost_to_the_end(user):
    game = user.screen.game
    while await eventually(lambda: game.awaits_us or game.end) is True:
        await user.drops(game.board.open_columns[0] + 1)
    return game


async def test_a_human_plays_a_house_bot_to_the_end_and_appears_on_the_ladder():
    async with private_server() as server:
        house = {"token": server.operator_token, "ladder": True}
        async with (
            bot_process(parse_spec("dumb"), server.url, name="dumb", **house) as dumb,
            bot_process(parse_spec("random"), server.url, name="random", **house) as random,
        ):
            await dumb.ready()
            await random.ready()
            async with in_lobby(server.url) as user:
                await user.sees("Easy   dumb", "● random", " won")
                await user.press("1")
                await user.sees("Rated game")
                game = await play_leftmost_to_the_end(user)
                await user.sees("First rating")
                assert game.board.outcome() == (game.end.winner, game.end.reason)

                await user.press("escape")
                await user.sees("Standings")
                await eventually(lambda: user.screen.link.standings[user.name].games == 1)


async def test_two_people_share_the_keyboard_from_the_lobby(server):
    before = children()
    async with in_lobby(server.url) as user:
        await user.press("4")
        await user.sees("Unrated game", "Player 1 to move")
        await play_out(user, user, "12121232")
        await user.sees("Player 2 wins")
        assert not any(clock.display for clock in user.screen.query("Digits"))

        await user.press("r")
        await user.sees("X Player 2", "Player 2 to move")
        await user.press("escape")
        await user.sees("Does Player 2 resign?")
        await user.press("y")
        await user.sees("Player 1 wins", "Player 2 resigned")

        await user.press("escape")
        await user.sees("Quick play")
        await eventually(lambda: children() == before)


async def test_any_bot_from_the_lobby_and_a_mistake_in_naming_it(server):
    async with in_lobby(server.url) as user:
        await user.press("6")
        await user.sees("minimax:depth=4")
        user.screen.query_one("Input").value = "minimix"
        await user.press("enter")
        await user.sees("did you mean", "minimax?")
        user.screen.query_one("Input").value = "minimax:depth=2"
        await user.press("enter")
        await user.sees("O minimax depth 2", "Your move")
        await user.drops(4)
        await user.sees("[O]")


async def test_the_learner_keeps_the_house_memory_and_only_the_bot_is_timed():
    before = children()
    async with opened(
        PrivateScreen(parse_spec("learner"), name="learner", clock=(9000, 0))
    ) as user:
        await user.sees("O bot learner", "Your move")
        await eventually(lambda: user.screen.game.position)
        assert user.screen.game.position.move_ms == (None, 9000)
        untaught = MEMORY.default_path().read_text()
        await play_leftmost_to_the_end(user)
        await user.sees("Rematch")
        await user.press("n")
        await user.sees("X learner", "Your move")

    assert children() == before
    assert len(MEMORY.default_path().read_text()) > len(untaught)


async def test_a_held_memory_ends_the_program_with_its_holder():
    lock = FileLock(MEMORY.default_path(), holder="the house learner")
    async with opened(PrivateScreen(parse_spec("learner"), name="ada")) as user:
        failure = await eventually(lambda: user.app.return_value)
    lock.release()

    assert "in use by the house learner" in str(failure)
    assert "play the learner from its lobby" in str(failure)
