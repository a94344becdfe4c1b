"""Bots' thoughts in a real browser."""

import pytest
from playwright.async_api import expect

from tests.browser import PHONE, board_shows, button, check_looks
from tests.client.thinkers import LABEL, MARKUP, idea, played
from tests.client.web.playing import challenged_by, drop, page_url, returning, says, visiting
from tests.client.web.test_coach import analyst  # noqa: F401
from tests.wire import OPERATOR, join

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.usefixtures("analyst")
async def test_a_bots_loss_is_replayed_beside_the_truth_and_opens_where_it_went_wrong(devices, url):
    page = await visiting(devices, page_url(url, f"#/game/{await played(url)}"), PHONE)

    await button(page, "Previous move").click()
    await expect(page.locator(".numbers .chosen")).to_have_text(f"706{LABEL}")
    await expect(page.locator(".said")).to_have_text(f"6{MARKUP}")
    await expect(page.locator(".values .best")).to_have_text("W1")
    await check_looks(page)

    await button(page, "Last move").click()
    await page.get_by_role("link", name="Analyse").click()
    await says(page, "Red's first wrong move")
    await page.reload()
    await board_shows(page, "414141")
    await expect(page.locator(".numbers .chosen b")).to_have_text("706")
    await expect(page.locator(".graph .own-0, .graph .own-1")).to_have_count(2)
    await page.evaluate("document.oncopy = ({ target }) => { window.copied = target.value; }; 0")
    await button(page, "Copy position").click()
    assert await page.evaluate("window.copied") == "414141"
    await page.get_by_role("button", name="Column 2:").click()
    await expect(page.locator(".numbers b")).to_have_count(0)


async def test_watch_shows_the_thoughts_alone_where_there_is_no_analysis(devices, url):
    await played(url)
    page = await visiting(devices, page_url(url, "#/watch"))

    await expect(page.locator(".said")).to_contain_text(MARKUP)
    await expect(page.locator(".values span")).to_have_count(0)


async def test_a_person_switches_on_a_house_bots_thoughts_and_reads_its_page(devices, url):
    page = await returning(devices, url, "ada")
    house = await join(url, "house", token=OPERATOR)
    await house.send("describe", text=MARKUP)
    await challenged_by(house, page, "ada", rated=False)
    await drop(page, 4)
    turn = await house.expect("turn")
    await house.send("move", game=turn["game"], ply=1, column=0, thought=idea(1))

    await expect(button(page, "Show thoughts")).to_be_visible()
    await expect(page.locator(".thought")).to_have_count(0)
    await button(page, "Show thoughts").click()
    await expect(page.locator(".numbers .chosen b")).to_have_text("200")
    await expect(page.locator(".values")).to_have_count(0)

    page = await visiting(devices, page_url(url, "#/player/house"))
    await expect(page.locator(".summary")).to_contain_text(MARKUP)
