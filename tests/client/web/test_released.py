"""A browser that was last here in an earlier release is still its person's."""

import asyncio
import json
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from dropfour_client.local.analysis import answer_questions
from dropfour_server.clock import TimeControl
from tests.browser import board_shows, button
from tests.client.web.playing import arena, page_url, visiting
from tests.client.web.test_accounts import AS_SAFARI
from tests.support import ROOT
from tests.wire import OPERATOR

pytestmark = pytest.mark.asyncio(loop_scope="session")

RELEASED = ROOT / "tests/released"


async def test_one_of_1_1_keeps_its_account_theme_bot_and_puzzle(devices, tmp_path):
    database = shutil.copy(RELEASED / "1.1/arena.db", tmp_path)
    items = json.loads((RELEASED / "1.1/local-storage.json").read_text())

    async with arena(database=database, hosted_clock=TimeControl(100, 10_000)) as url:
        kept = {item["name"]: item["value"] for item in items}
        page = await visiting(devices, page_url(url, "#/account"), kept=kept)
        await expect(page.get_by_role("heading", level=1)).to_have_text("Cy")
        await expect(page.locator("html")).to_have_css("color-scheme", "dark")

        await page.goto(page_url(url, "#/upload"))
        await page.get_by_role("link", name="Cy-left").click()
        await expect(page.get_by_text("Version 1 is refused").first).to_be_visible()

        ready = asyncio.Event()
        analyst = asyncio.create_task(answer_questions(url, OPERATOR, ready.set))
        await ready.wait()
        await page.goto(page_url(url, "#/puzzles"))
        await board_shows(page, "23124363354434274125665412755537772171")
        analyst.cancel()
        await asyncio.wait([analyst])


async def test_one_of_2_0_is_signed_in_by_its_storage_its_cookie_or_its_saved_file(
    devices, tmp_path
):
    database = shutil.copy(RELEASED / "2.0/arena.db", tmp_path)
    state = json.loads((RELEASED / "2.0/browser.json").read_text())
    kept = {item["name"]: item["value"] for item in state["origins"][0]["localStorage"]}

    async with arena(database=database, hosted_clock=TimeControl(100, 10_000)) as url:
        page = await visiting(devices, page_url(url, "#/upload/Cy-left"), kept=kept)
        await expect(page.locator(".you")).to_have_text("Cy")
        await expect(page.get_by_text("Version 1 is refused").first).to_be_visible()

        await visiting(devices, page_url(url, "#/account"), page=page)
        await page.locator("input[type=file]").set_input_files(
            RELEASED / "2.0/dropfour-account.json"
        )
        await button(page, "Open").click()  # It was saved at another port.
        await expect(page.locator(".you")).to_have_text("Cy")
        puzzles = await page.evaluate("localStorage['dropfour / puzzles']")
        assert puzzles == kept["dropfour / puzzles"]
        await page.goto("about:blank")

        safari = await devices.open("about:blank")
        await safari.add_init_script(AS_SAFARI)
        for_this_port = {"name": f"dropfour{urlsplit(url).port}", "expires": -1}
        await safari.context.add_cookies([state["cookies"][0] | for_this_port])
        await safari.goto(page_url(url))
        await expect(safari.locator(".you")).to_have_text("Cy")
