"""A newcomer's first game, and the report, in the engines of Firefox and Safari."""

import pytest

from tests import engines
from tests.client.tournament.test_report import write_report
from tests.client.web.playing import page_url, reply
from tests.wire import join

pytestmark = pytest.mark.asyncio(loop_scope="session")

# The board has its size, and nothing spills sideways.
LOOKS_RIGHT = """document.querySelector("four-board svg").getBoundingClientRect().height > 150
  && document.documentElement.scrollWidth <= innerWidth"""


@pytest.mark.parametrize("engine", [engines.firefox, engines.webkit])
async def test_a_game_is_played_and_the_report_opens(engine, url, tmp_path):
    (profile := tmp_path / "profile").mkdir()
    async with engine(profile) as page:
        bob = await join(url, "bob", kind="human")
        await page.goto(page_url(url))
        await page.click("li button", "Challenge")
        await page.click("dialog input:not([type=radio])")
        await page.type("ada\ue007")  # WebDriver's Enter.
        await page.shows(".tray", "bob")
        name = (await bob.expect("offer"))["challenger"]
        assert "ada" in name  # The name that the page suggested may be left beside it.
        await bob.send("accept", challenger=name)
        goes_first = (await bob.expect("start"))["seat"] == 0
        if goes_first:
            await reply(bob, 7)
        for number in range(4):
            await page.shows(".status", "Your move")
            # Two clicks in a row would be taken for a double click.
            await (page.type("1") if number else page.click("button", "Column 1:"))
            if number < 3:
                await reply(bob, 2)
                await page.shows("four-board svg", " ".join("7" * goes_first + "12" * (number + 1)))
        await page.shows(".status", "Your first rating is")
        await page.shows(".status", "You win")
        assert await page.evaluate(LOOKS_RIGHT)

        if engine is engines.webkit:  # As Safari does after a week. The cookie brings it back.
            await page.evaluate("localStorage.clear()")
            await page.goto(page_url(url, "?a-week-later"))
            await page.shows(".you", name)

        await page.goto(write_report(tmp_path, 6))
        await page.click("input[type=search]")
        await page.type("soren")
        await page.click("tr:not([hidden]) a", "Zoë")
        await page.shows(".winning")
        await page.click("button", "Previous move")
        await page.shows("[role=status]", "Move 6 of 7")
        assert await page.evaluate(LOOKS_RIGHT)
