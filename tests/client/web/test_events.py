"""Joining an event, being taken to its games, and its bracket on the projector."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from tests.browser import PHONE, PROJECTOR, button, check_looks
from tests.client.web.playing import online, page_url, says, visiting
from tests.wire import OPERATOR, join, token_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

TITLE, LONGEST = "<b>Friday</b> cup", "W" * 32


async def announced(url, format, *names):
    operator = await join(url, token=OPERATOR)
    terms = {"title": TITLE, "format": format, "move_ms": 600_000, "games": 1, "pause_ms": 0}
    await operator.ask("create_event", "event", terms=terms)
    bots = [await join(url, name) for name in names]
    for bot in bots:
        await bot.ask("join_event", "event", event=1)
    return operator, bots


async def resign(bot):
    await bot.send("resign", game=(await bot.expect("start"))["game"])


async def test_a_newcomer_joins_and_wins_a_knockout_that_the_projector_shows(devices, url):
    operator, _ = await announced(url, "knockout")
    bot = await join(url, LONGEST)
    projector = await visiting(devices, page_url(url, "#/projector"), PROJECTOR)
    page = await visiting(devices, page_url(url, "#/events"), PHONE)
    await online(page)
    await page.get_by_text(TITLE).click()
    await button(page, "Join").click()
    await page.get_by_role("dialog").get_by_role("textbox").fill("Zoë")
    await page.keyboard.press("Enter")
    await expect(page.locator("main")).to_contain_text("You are in")
    await button(page, "Enter a bot").click()
    await page.get_by_label("Its name").fill(LONGEST)
    await page.get_by_label("Its token").fill(token_of("another"))
    await button(page, "Enter").click()
    await expect(page.get_by_role("dialog")).to_contain_text("not the token")
    await page.get_by_label("Its token").fill(token_of(LONGEST))
    await button(page, "Enter").click()
    await expect(page.locator(".entrants li")).to_have_text(["Zoë", LONGEST])
    await check_looks(page)

    await page.get_by_role("link", name="Project this event").click()
    await expect(page.locator("main")).to_contain_text("Scan to join")
    await operator.ask("start_event", "event", event=1)
    await expect(page.locator(".in-event")).to_contain_text("Final")
    await page.locator(".in-event a").click()
    await button(page, "Withdraw").click()
    await expect(page.get_by_role("dialog")).to_contain_text("and so the knockout")
    await button(page, "Cancel").click()
    await page.get_by_role("link", name="Return").click()
    await expect(projector.locator(".meeting.playing")).to_contain_text("Zoë")
    await resign(bot)
    await says(page, "You win")
    await expect(page.locator(".in-event")).to_contain_text("You have won the event.")
    await page.get_by_role("link", name="Back to the event").click()

    for each in (page, projector):
        await expect(each.locator(".bracket .ahead")).to_have_text("Zoë1")
        await expect(each.locator(".badge.state")).to_contain_text("Won by")
        await check_looks(each)


async def test_a_round_robin_says_whom_it_awaits_and_then_links_every_game(devices, url):
    operator, (_best, middle, worst) = await announced(
        url, "round-robin", LONGEST, "middle", "worst"
    )
    await worst.socket.close()
    page = await visiting(devices, page_url(url, "#/event/1"), PHONE)
    await expect(page.locator(".entrants")).to_contain_text("worstis not connected")
    await operator.ask("start_event", "event", event=1)

    async def lose_to_the_best():
        while (start := await middle.expect("start"))["opponent"] != LONGEST:
            pass
        await middle.send("resign", game=start["game"])

    async def come_late_and_lose():
        await expect(page.locator("main")).to_contain_text(re.compile(r"not connected: \d+ s left"))
        late = await join(url, "worst")
        await resign(late)
        await resign(late)

    await asyncio.gather(lose_to_the_best(), come_late_and_lose())
    await expect(page.locator(".badge.state")).to_contain_text("Won by")
    await page.reload()

    table = [f"1{LONGEST}22–0–0", "2middle11–1–0", "3worst00–2–0"]
    await expect(page.locator(".standings tbody tr")).to_have_text(table)
    await expect(page.locator(".crosstable td")).to_have_text(
        [*("", "1", "1"), *("0", "", "1"), *("0", "0", "")]
    )
    await expect(page.locator(".crosstable td").last).to_be_visible()
    await expect(page.get_by_role("link", name="Game 1")).to_have_count(3)
    await check_looks(page)
    await page.get_by_role("link", name="Game 1").last.click()
    await expect(page.locator(".in-event")).to_contain_text(re.compile("Round [12] of 3"))
    await page.goto(page_url(url, "#/event/2"))
    await expect(page.locator("main")).to_contain_text("There is no such event")


async def test_an_author_enters_and_withdraws_a_bot_that_this_browser_knows(devices, url):
    operator, _ = await announced(url, "round-robin")
    await (await join(url, "mine")).socket.close()
    page = await visiting(devices, page_url(url, "#/event/1"))
    known = json.dumps([{"name": "mine", "token": token_of("mine")}])
    await page.evaluate("(known) => localStorage.setItem('dropfour / bots', known)", known)
    await page.reload()

    await button(page, "Enter mine").click()
    await expect(page.locator(".entrants li")).to_have_text(["mineis not connected"])
    await expect(page.get_by_role("alert")).to_contain_text("they forfeit when a game is due")
    await button(page, "Withdraw mine").click()
    await expect(page.locator("main")).to_contain_text("Nobody yet")

    await page.get_by_role("link", name="Project this event").click()
    await operator.ask("cancel_event", "event", event=1)
    await expect(page.locator(".stage .card")).to_have_text(["This event is cancelled."])


@pytest.mark.parametrize("entrants", [4, 8])
async def test_a_bracket_fits_a_phone(devices, url, entrants):
    operator, _bots = await announced(
        url, "knockout", *(f"{LONGEST[1:]}{n}" for n in range(entrants))
    )
    await operator.ask("start_event", "event", event=1)
    page = await visiting(devices, page_url(url, "#/event/1"), PHONE)

    assert await page.locator(".bracket").evaluate("(b) => b.scrollWidth <= b.clientWidth")
