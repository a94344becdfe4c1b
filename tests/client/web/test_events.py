"""Joining an event, being taken to its games, and its bracket on the projector."""

import json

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

    await operator.ask("start_event", "event", event=1)
    await expect(projector.locator(".meeting.playing")).to_contain_text("Zoë")
    await resign(bot)
    await says(page, "You win")
    await page.get_by_role("link", name="Back to the event").click()

    for each in (page, projector):
        await expect(each.locator(".meeting .ahead")).to_have_text("Zoë1")
        await expect(each.locator(".badge.state")).to_contain_text("Won by")
        await check_looks(each)


async def test_a_swiss_table_is_live(devices, url):
    operator, (loser, _) = await announced(url, "swiss", "loser", LONGEST)
    page = await visiting(devices, page_url(url, "#/event/1"), PHONE)
    await operator.ask("start_event", "event", event=1)
    await expect(page.locator(".meeting.playing")).to_be_visible()
    await resign(loser)

    await expect(page.locator("tbody tr")).to_have_text([f"1{LONGEST}11–0–0", "2loser00–1–0"])
    await check_looks(page)
    await page.goto(page_url(url, "#/event/2"))
    await expect(page.locator("main")).to_contain_text("There is no such event")


async def test_an_author_enters_and_withdraws_a_bot_that_this_browser_knows(devices, url):
    await announced(url, "round-robin")
    await join(url, "mine")
    page = await visiting(devices, page_url(url, "#/event/1"))
    known = json.dumps([{"name": "mine", "token": token_of("mine")}])
    await page.evaluate("(known) => localStorage.setItem('dropfour / bots', known)", known)
    await page.reload()

    await button(page, "Enter mine").click()
    await expect(page.locator(".entrants li")).to_have_text(["mine"])
    await button(page, "Withdraw mine").click()
    await expect(page.locator("main")).to_contain_text("Nobody yet")
