"""Watching, the standings, accounts, and where the page is served from."""

import asyncio
import re
import shutil

import pytest
from playwright.async_api import expect

from tests.browser import PHONE, PROJECTOR, board_shows, button, check_looks, need
from tests.client.web.playing import arena, challenged_by, drop, page_url, returning, says, visiting
from tests.faults.rig import free_port
from tests.support import ROOT, eventually
from tests.wire import OPERATOR, join, knock, play_game, token_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

LONGEST = "W" * 32


async def with_history(url):
    person, bot = await join(url, "Zoë Ångström", kind="human"), await join(url, LONGEST)
    await play_game(person, bot, LONGEST)
    return person, bot


@pytest.mark.parametrize("size", [PHONE, PROJECTOR])
async def test_every_screen_fits_and_is_accessible(devices, url, size):
    person, _ = await with_history(url)
    page = await returning(devices, url, "me", size=size)

    for address, text in [
        ("watch", "Replay"),
        ("standings", "Zoë"),
        (f"player/{LONGEST}", "Four in a row"),
        ("account", "Show token"),
        ("projector", "Scan to play"),
        ("", "Zoë"),
    ]:
        await page.goto(page_url(url, f"#/{address}"))
        await expect(page.locator("main")).to_contain_text(text)
        await check_looks(page)
    await expect(page.locator(".you bdi")).to_be_in_viewport(ratio=1)
    await page.locator(".bot").click()
    await check_looks(page)
    await page.keyboard.press("Escape")
    await challenged_by(person, page, "me")
    await drop(page, 4)
    await check_looks(page)


async def test_the_first_load_is_under_100_kb(devices, url):
    page = await devices.open(page_url(url))
    await expect(page.locator("main")).to_contain_text("Quick play")

    sizes = await page.evaluate("performance.getEntries().map((one) => one.transferSize ?? 0)")

    assert 10_000 < sum(sizes) < 100_000


async def test_the_standings_are_live_and_their_filters_have_addresses(devices, url):
    page = await visiting(devices, page_url(url, "#/standings"))
    names = page.locator("tbody .name")
    person, _ = await with_history(url)
    await expect(page.locator("tbody .range")).to_have_count(2)
    rows = (await person.ask("get_standings", "standings"))["rows"]
    await expect(names).to_have_text([row["name"] for row in rows])
    await expect(page.locator("td.rating")).to_have_text([f"{row['shown']}?" for row in rows])

    await page.get_by_label("Bots").check()
    await expect(names).to_have_text([LONGEST])
    await page.get_by_label("People").check()
    await page.get_by_label("Find a player").fill(" angstrom ZOE ")
    await names.click()
    await page.locator(".past").click()
    await says(page, "Zoë Ångström wins")
    await page.go_back()
    await page.go_back()

    await expect(page.get_by_label("Find a player")).to_have_value(" angstrom ZOE ")
    await expect(names).to_have_text(["Zoë Ångström"])


async def test_a_player_has_one_rating_everywhere_and_sparring_levels_are_folded(devices, url):
    person, level = (
        await join(url, "ada", kind="human"),
        await join(url, "sparring-4", token=OPERATOR),
    )
    await play_game(person, level, "sparring-4", (0, 1, 0, 1, 0, 1, 2, 1))
    rating = f"{(await person.expect('rating'))['after']}?"

    page = await visiting(devices, page_url(url))
    for address in ("#/", "#/projector", "#/standings"):
        await page.goto(page_url(url, address))
        await expect(page.locator("td.rating")).to_have_text([rating])
        await expect(page.locator("td.rank")).to_have_text(["1"])
    await button(page, "Show 1 sparring level").click()
    await expect(page.locator("td.rank")).to_have_text(["–", "1"])
    await page.get_by_role("link", name="ada").click()
    await expect(page.locator(".figures")).to_contain_text(f"Rating{rating}Likely strength")


async def test_the_projector_goes_from_game_to_game_with_no_name(devices, url):
    person, bot = await with_history(url)
    page = await devices.open("about:blank", PROJECTOR)
    await page.clock.install()
    await page.goto(page_url(url, "#/projector"))

    async def shows(text):
        await page.clock.run_for(650)
        return text in await page.locator("main").inner_text()

    await eventually(lambda: shows("Zoë Ångström wins"))
    await play_game(person, bot, LONGEST, (0, 1, 0, 1, 0, 1, 2, 1))
    await eventually(lambda: shows(f"{LONGEST} wins"))

    assert await page.locator(".qr").evaluate("(image) => image.naturalWidth > 0")
    assert await page.evaluate("document.documentElement.scrollHeight <= innerHeight")


async def test_an_issued_token_gets_in_and_each_refusal_is_a_sentence(devices, url):
    operator = await join(url, token=OPERATOR)
    await operator.ask("set_token", "done", name="Student One", token=token_of(1), kind="human")
    await operator.ask("set_registration", "done", open=False)
    page = await visiting(devices, page_url(url, "#/account"), PHONE)

    for label, text, sentence in [
        ("Your name", "<b>bold</b>", "A name cannot hold '<'"),
        ("Your name", "newcomer", "This server takes no new names; ask its operator for a token."),
        ("Token", token_of(2), "No account here has that token"),
        ("Token", f" {token_of(1)} ", None),
    ]:
        await page.get_by_label(label).fill(text)
        await button(page, "Continue").tap()
        if sentence:
            await expect(page.get_by_role("alert")).to_contain_text(sentence)

    await expect(page.locator(".you")).to_have_text("Student One")
    for address, sentence in [
        ("player/<img src=x>", "There is no player called '<img src=x>'."),
        ("game/nothing", "There is no such game."),
        ("game/", "There is no such game."),
        ("invite/old", "That invitation no longer stands; ask for a new one."),
        ("%E0%A4%A", "There is no such page."),
    ]:
        await page.goto(page_url(url, f"#/{address}"))
        await expect(page.locator("h1")).to_have_text(sentence)
    await operator.ask("ban", "done", name="Student One")
    await expect(page.locator(".tray")).to_contain_text("Student One is banned from this server.")


@pytest.fixture
def nginx(tmp_path):
    """Starts nginx with the configuration that the manual gives."""
    program = need(shutil.which("nginx"), "install nginx to test the documented proxy")
    location = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs/guides/network.md").read_text(), re.S
    )[1]

    def start(port, url):
        (tmp_path / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                access_log access.log;
                client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
                uwsgi_temp_path .; scgi_temp_path .;
                server {{
                    listen 127.0.0.1:{port};
                    {location.replace("127.0.0.1:7604", url.removeprefix("ws://"))}
                }}
            }}""")
        options = ["-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        return asyncio.create_subprocess_exec(program, *options)

    return start


async def test_behind_nginx_under_a_prefix_on_plain_http(devices, nginx, tmp_path):
    public = f"http://class.test:{(port := free_port())}/arena/"
    async with arena(public_url=public, behind_proxy=True) as url:
        proxy = await nginx(port, url)
        try:
            await eventually((tmp_path / "nginx.pid").exists)
            page = await devices.open(public.rstrip("/") + "#/account", PHONE)
            await page.get_by_label("Your name").fill("Zoë")
            await button(page, "Continue").tap()
            await expect(page.locator(".you")).to_have_text("Zoë")
            await challenged_by(await join(url, "bot"), page, "Zoë")
            await drop(page, 4)
            await page.reload()
            await board_shows(page, "4")
            await button(page, "Copy link").tap()
            await expect(page.locator(".tray")).to_contain_text("The link is copied.")
            await page.locator(".you").tap()
            await button(page, "Show token").tap()
            token = await page.locator(".token").inner_text()

            rebound = await devices.open(f"http://rebound.test:{port}/arena/")
            await expect(rebound.locator("body")).to_contain_text("--public-url")
            assert await rebound.evaluate("""new Promise((settle) => Object.assign(
                new WebSocket(location.href.replace("http", "ws")),
                { onopen: () => settle(false), onerror: () => settle(true) }))""")
        finally:
            proxy.terminate()
            await proxy.wait()

        assert (await knock(url, "Zoë", token=token, kind="human"))[1]["type"] == "welcome"
        log = (tmp_path / "access.log").read_text()
        assert "/arena/app.js" in log and token not in log
