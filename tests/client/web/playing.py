"""A person at a browser."""

import json
from importlib.resources import files
from pathlib import Path
from urllib.parse import urljoin

from playwright.async_api import expect

from tests.browser import LAPTOP, button
from tests.wire import server_here, token_of


def arena(**settings):
    return server_here(web_folder=Path(files("dropfour_client")) / "web", **settings)


def page_url(url, address=""):
    return f"{url.replace('ws', 'http', 1)}/{address}"


async def visiting(devices, link, size=LAPTOP, *, kept=None, page=None):
    """A browser whose storage holds only what is `kept`. It is borrowed, unless one is given."""
    page = page or await devices.borrow(size)
    await page.goto(urljoin(link, "icon.svg"))
    fill = "(kept) => { localStorage.clear(); Object.assign(localStorage, kept); }"
    await page.evaluate(fill, kept or {})
    await page.goto(link)
    return page


async def returning(devices, url, name, address="", size=LAPTOP, page=None):
    """A browser that has the name's token already, and is online."""
    kept = {"dropfour / account": json.dumps({"name": name, "token": token_of(name)})}
    page = await visiting(devices, page_url(url, address), size, kept=kept, page=page)
    await online(page)
    return page


async def online(page):
    await expect(page.locator(".tray")).not_to_contain_text("Connecting")


async def says(page, text):
    await expect(page.locator(".status")).to_contain_text(text)


async def drop(page, column):
    await says(page, "Your move")
    await page.get_by_role("button", name=f"Column {column}:").click()


async def reply(client, column):
    await client.move(await client.expect("turn"), column - 1)


async def challenged_by(client, page, name, **terms):
    """The page accepts, and moves first."""
    await client.send("challenge", opponent=name, seat=1, **terms)
    await button(page, "Accept").click()
    await says(page, "Your move")


async def seconds_on(clock):
    minutes, seconds = (await clock.inner_text()).split(":")
    return 60 * int(minutes) + float(seconds)
