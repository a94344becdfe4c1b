"""A shared computer: what one person leaves, the next must not find."""

import json

import pytest
from playwright.async_api import expect

from dropfour_server.clock import TimeControl
from tests.browser import PHONE, button, check_looks
from tests.client.web.playing import arena, online, page_url, returning, visiting
from tests.support import eventually
from tests.wire import join, token_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOSTED = TimeControl(100, 10_000)
PROGRESS = '{"format":1,"points":7}'
NOTHING = {"dropfour / signOuts": "1"}


async def stored(page):
    return await page.evaluate("({ ...localStorage })")


async def store(page, key, value):
    await page.evaluate("(pair) => localStorage.setItem(...pair)", [key, json.dumps(value)])


async def choose(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    await page.locator("input[type=file]").set_input_files(file)


async def upload(page, url, name):
    await page.goto(page_url(url, "#/upload"))
    await page.get_by_label("The bot's name").fill(name)
    await choose(page, "bot.py", b"# Private")
    await button(page, "Upload").click()
    await expect(page.locator("main")).to_contain_text("Version 1 is waiting")


async def sign_out(page):
    """With the dialog open."""
    async with page.expect_event("load"):
        await button(page.locator("dialog"), "Sign out").click()
    await expect(page.locator(".you")).to_have_text("Sign in")


async def is_online(watcher, name):
    rows = (await watcher.ask("get_standings", "standings"))["rows"]
    return any(row["online"] for row in rows if row["name"] == name)


async def test_every_tab_forgets_everything_and_the_saved_file_brings_it_back(devices):
    async with arena(hosted_clock=HOSTED) as url:
        page = await returning(devices, url, "Zoë", size=PHONE)
        await upload(page, url, "secret")
        await store(page, "dropfour / puzzles", PROGRESS)
        before = await stored(page)
        for key in ("dropfour / spareToken", "dropfour / theme", "dropfour /other/ account"):
            await store(page, key, "dark")
        tab = await page.context.new_page()
        await tab.goto(page.url)
        await expect(tab.locator("h1")).to_have_text("secret")

        await page.locator(".you").click()
        await button(page, "Sign out").click()
        await expect(page.locator("dialog li")).to_have_text(
            ["Your name, Zoë", "Your bot, secret", "Your puzzle progress"]
        )
        await button(page, "Show tokens").click()
        await expect(page.locator("dialog")).to_contain_text(token_of("Zoë"))
        await check_looks(page)
        async with page.expect_download() as saving:
            await button(page, "Save a file").click()
        saved = (await (await saving.value).path()).read_bytes()
        await sign_out(page)

        await expect(tab.locator(".you")).to_have_text("Sign in")
        await expect(tab.locator("main")).to_contain_text("Quick play")
        assert await stored(page) == NOTHING | {"dropfour /other/ account": '"dark"'}
        watcher = await join(url)

        async def has_left():
            return not await is_online(watcher, "Zoë")

        await eventually(has_left)
        await page.go_back()
        await expect(page.locator("h1")).to_have_text("Upload a bot")

        await page.locator(".you").click()
        await expect(page.locator("h1")).to_have_text("Sign in")
        await choose(page, "renamed.txt", b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n"))
        await expect(tab.locator(".you")).to_have_text("Zoë")
        after = await stored(page)
        assert [json.loads(after[key]) for key in before] == list(map(json.loads, before.values()))
        await page.goto(page_url(url, "#/upload/secret"))
        await expect(page.locator("main")).to_contain_text("Version 1 is waiting")


async def test_an_author_with_no_name_signs_out_and_a_page_that_slept_starts_afresh(devices):
    async with arena(hosted_clock=HOSTED) as url:
        page = await visiting(devices, page_url(url, "#/upload"))
        await upload(page, url, "secret")
        await expect(page.locator(".you")).to_have_text("You")
        # Like a page that is kept for Back, it is told nothing.
        asleep = await page.context.new_page()
        await asleep.add_init_script(
            "addEventListener('storage', (event) => event.stopImmediatePropagation())"
        )
        await asleep.goto(page.url)
        await expect(asleep.locator("main")).to_contain_text("Version 1 is waiting")

        await button(page, "Sign out").click()
        await sign_out(page)
        await asleep.wait_for_function("() => localStorage.length === 1")
        await asleep.evaluate("import('./storage.js').then(({ keep }) => keep('puzzles', 'late'))")
        assert await stored(asleep) == NOTHING
        await asleep.evaluate("dispatchEvent(new Event('pageshow'))")

        await expect(asleep.locator("main")).to_contain_text("Quick play")


async def test_nobody_takes_over_a_browser_whose_owner_was_put_out(devices, url):
    page = await returning(devices, url, "Zoë", "#/account")
    _terminal = await join(url, "Zoë", kind="human")

    await page.get_by_label("Your name").fill("Next")
    await button(page, "Continue").click()
    await expect(page.get_by_role("alert")).to_contain_text("This browser is still Zoë's")
    await button(page, "Sign out").click()
    await sign_out(page)

    assert await stored(page) == NOTHING


async def test_a_file_that_is_wrong_or_from_elsewhere_changes_nothing_unasked(devices, url):
    page = await returning(devices, url, "Zoë", "#/account")
    await store(page, "dropfour / puzzles", PROGRESS)
    before = await stored(page)
    bot = {"name": "bot", "token": token_of("bot")}
    good = {"format": 1, "server": "http://old.test/", "bots": [bot], "puzzles": "{}"}

    for wrong in (None, [], good | {"format": 2}, good | {"bots": [{}]}, good | {"puzzles": 1}):
        text = json.dumps(wrong)
        await page.evaluate(
            """async (text) => (await import("./parts/belongings.js"))
                .openSaved(new File([text], "file"))""",
            text,
        )
        await expect(page.locator("dialog")).to_be_hidden()
    await expect(page.locator(".tray")).to_contain_text("That is not a dropfour-account.json")
    await choose(page, "file", json.dumps(good | {"account": bot}).encode())
    await expect(page.locator(".tray")).to_contain_text("That file is bot's. Sign out first.")
    await choose(page, "file", json.dumps(good).encode())
    await expect(page.locator("dialog")).to_contain_text("It was saved at http://old.test/.")
    await expect(page.locator("dialog")).to_contain_text("It replaces your puzzle progress.")
    assert await stored(page) == before

    await button(page, "Open").click()
    await online(page)
    assert json.loads((await stored(page))["dropfour / bots"]) == [bot]
