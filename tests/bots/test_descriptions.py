"""What a built-in bot's page says."""

import asyncio

from dropfour_bots.descriptions import _METHODS
from dropfour_bots.players.learner import LearnerBot
from dropfour_bots.registry import BUILT_IN
from dropfour_bots.runner import Runner
from dropfour_protocol.messages import Hello
from tests.support import PATIENCE
from tests.wire import OPERATOR, join, server_here


def test_every_built_in_bot_has_a_description():
    assert _METHODS.keys() == BUILT_IN.keys()


async def test_the_house_learners_page_follows_what_it_learns(tmp_path):
    async def page_says(text):
        while text not in (await other.ask("get_profile", "profile", name="pupil"))["about"]:
            await asyncio.sleep(0.02)

    async with server_here() as url, asyncio.timeout(PATIENCE), asyncio.TaskGroup() as tasks:
        bot, welcomed = LearnerBot(memory=tmp_path / "memory.txt"), asyncio.Event()
        hello = Hello(1, "pupil", OPERATOR, "bot")
        playing = tasks.create_task(
            Runner(bot, url, hello, seek=False, instant=True, on_welcome=welcomed.set).run()
        )
        other, mover = await join(url), await join(url, "mover")
        await welcomed.wait()
        await page_says("It has learned nothing yet.")

        await mover.send("challenge", opponent="pupil", rated=False, move_ms=60_000)
        while (message := await mover.next())["type"] != "end":
            if message["type"] == "turn":
                await mover.move(message, min(range(7), key=message["moves"].count))
        await page_says(f"So far it has learned {len(message['moves'])} moves.")
        playing.cancel()
    bot.close()


async def test_only_the_house_may_describe_itself():
    async with server_here() as url:
        bot = await join(url, "mine")
        await bot.send("describe", text="Buy this.")

        assert (await bot.next())["code"] == "not_operator"
        assert (await bot.ask("get_profile", "profile", name="mine"))["about"] == ""
