"""A browser that was last here in release 1.1 is still its person's."""

import asyncio
import json
import shutil

import pytest
from playwright.async_api import expect

from dropfour_client.local.analysis import answer_questions
from dropfour_server.clock import TimeControl
from tests.browser import board_shows
from tests.client.web.playing import arena, page_url, visiting
from tests.support import ROOT
from tests.wire import OPERATOR

pytestmark = pytest.mark.asyncio(loop_scope="session")

RELEASED = ROOT / "tests/released/1.1"


async def test_it_keeps_its_account_theme_bot_and_puzzle(devices, tmp_path):
    database = shutil.copy(RELEASED / "arena.db", tmp_path)
    items = json.loads((RELEASED / "local-storage.json").read_text())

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
