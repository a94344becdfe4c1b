"""Headless Chromium, as it is found on PATH, and what tests ask of every page."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from tests.support import ROOT

PHONE, LAPTOP, PROJECTOR = (360, 640), (1280, 720), (1920, 1080)

_AXE = ROOT / "node_modules/axe-core/axe.min.js"
_PATIENCE_MS = 60_000

expect.set_options(timeout=_PATIENCE_MS)


def need(found, cure):
    """CI installs all that these tests need, so there nothing may be skipped."""
    if not found:
        (pytest.fail if os.environ.get("TEST_BROWSER") == "required" else pytest.skip)(cure)
    return found


@asynccontextmanager
async def launched():
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    program = need(next(filter(None, programs), None), "put Chromium on PATH to test in a browser")
    async with async_playwright() as playwright:
        # A name that is not localhost gets what a classroom gets: no secure context.
        names = "--host-resolver-rules=MAP *.test 127.0.0.1"
        flags = [names, "--no-proxy-server", "--disable-gpu"]
        yield await playwright.chromium.launch(executable_path=program, args=flags)


class Devices:
    """Each has storage of its own. A script's error or a breach of the policy fails the test."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self._faults = []
        self._lent = []
        self._idle = []

    async def borrow(self, size=LAPTOP):
        """A blank page that later tests get too, since a new one takes longer than most tests.

        Its storage is as it was left. To change its clock or add a script, `open` one instead.
        """
        fitting = [pair for pair in self._idle if pair[1] == (size == PHONE)]
        if fitting:
            self._idle.remove(pair := fitting[0])
            await pair[0].set_viewport_size({"width": size[0], "height": size[1]})
        else:
            pair = (await self.open("about:blank", size), size == PHONE)
            self._contexts.remove(pair[0].context)
        self._lent.append(pair)
        return pair[0]

    async def open(self, url, size=LAPTOP, **options):
        context = await self._browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            **{"reduced_motion": "reduce", "has_touch": size == PHONE} | options,
        )
        self._contexts.append(context)
        context.set_default_timeout(_PATIENCE_MS)
        context.on("weberror", lambda failure: self._faults.append(failure.error.stack))
        context.on("console", self._note)
        page = await context.new_page()
        await page.goto(url)
        return page

    async def close(self):
        """End a test. The devices then serve the next one."""
        while self._contexts:
            await self._contexts.pop().close()
        while self._lent:
            page, has_touch = self._lent.pop()
            for tab in set(page.context.pages) - {page}:
                await tab.close()
            await page.goto("about:blank")
            await page.emulate_media(color_scheme="light")
            self._idle.append((page, has_touch))
        faults, self._faults = self._faults, []
        assert faults == [], faults

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self._faults.append(message.text)


async def check_looks(page):
    """Nothing spills sideways, and axe finds nothing serious, light or dark."""
    need(_AXE.exists(), "run `npm ci` to test accessibility")
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(_AXE.read_text())
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        await page.emulate_media(color_scheme=scheme)
        found = await page.evaluate(
            "async (options) => (await axe.run(options)).violations",
            options | {"resultTypes": ["violations"]},
        )
        serious = [
            (fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]
        assert serious == [], (page.url, scheme)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def board_shows(page, moves):
    label = f"The board after {' '.join(moves)}" if moves else "The empty board"
    await expect(page.locator("four-board > svg").first).to_have_attribute("aria-label", label)
