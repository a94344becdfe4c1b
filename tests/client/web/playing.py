"""A person at a browser."""

import json
from importlib.resources import files
from pathlib import Path

from playwright.async_api import expect

from tests.browser import LAPTOP, button
from tests.wire import server_here, token_of


def arena(**settings):
    return server_here(web_folder=Path(files("dropfour_client")) / "web", **settings)


def page_url(url, address=""):
    return f"{url.replace('ws', 'http', 1)}/{address}"


async def returning(devices, url, name, address="", size=LAPTOP, **options):
    """A browser that has the name's token already, and is online."""
    account = json.dumps({"name": name, "token": token_of(name)})
    kept = [{"name": "dropfour / account", "value": account}]
    storage = {"origins": [{"origin": page_url(url).rstrip("/"), "localStorage": kept}]}
    page = await devices.open(page_url(url, address), size, storage_state=storage, **options)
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
