"""Real games in a real browser."""

import asyncio
import re
import signal
import subprocess

import pytest
from playwright.async_api import expect

from dropfour_protocol import Rules
from tests.browser import PHONE, board_shows, button, check_looks
from tests.client.web.playing import (
    arena,
    challenged_by,
    drop,
    online,
    page_url,
    reply,
    returning,
    says,
    seconds_on,
    visiting,
)
from tests.faults.rig import Link, Server
from tests.support import DROPFOUR
from tests.wire import join

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_two_taps_on_a_phone_start_a_game_and_its_link_replays_it(devices, url):
    bot = await join(url, "bot")
    page = await devices.open(page_url(url), PHONE, reduced_motion="no-preference")

    await page.locator(".bot").tap()
    await button(page, "Play").tap()
    await expect(page).to_have_title("● Your move · Dropfour")
    await page.get_by_role("button", name="Column 4:").tap()
    await reply(bot, 1)
    await expect(page.get_by_role("log")).to_contain_text("bot: column 1.")
    await says(page, "Your move")
    await page.keyboard.press("4")
    await reply(bot, 1)
    await says(page, "Your move")
    await page.get_by_role("button", name="Column 3:").focus()
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".ghost")).to_have_count(1)
    await page.keyboard.press("Enter")
    await reply(bot, 2)
    await drop(page, 4)

    await says(page, "You winFour in a rowYour first rating is")
    await expect(page.locator(".winning")).to_have_count(4)
    await button(page, "Move 3: Red, column 4").tap()
    friend = await visiting(devices, page.url)
    await board_shows(friend, "414")
    await friend.keyboard.press("ArrowRight")
    await friend.reload()
    await board_shows(friend, "4141")

    await button(page, "Rematch").tap()
    assert (await bot.expect("start"))["seat"] == 0
    await says(page, "bot to move")
    await page.go_back()
    await board_shows(page, "414")
    await expect(page.locator(".tray")).to_contain_text("You are playing bot")


async def test_a_finger_slides_to_its_column_and_a_full_one_is_refused(devices, url):
    page = await returning(devices, url, "Zoë", size=PHONE)
    await challenged_by(rival := await join(url, "rival"), page, "Zoë")
    box = await page.locator(".columns").bounding_box()
    screen = await page.context.new_cdp_session(page)

    for kind, share in (("touchStart", 0.5), ("touchMove", 0.3), ("touchMove", 0.05)):
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + 50}
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    await expect(page.locator(".ghost")).to_have_count(1)
    await screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    for moves in ("11", "1111", "111111"):
        await reply(rival, 1)
        await board_shows(page, moves)
        await page.keyboard.press("1")

    await expect(page.locator(".tray")).to_have_text("Column 1 is full.")


async def test_a_browser_plays_a_terminal(devices, url):
    page = await returning(devices, url, "Zoë")
    terminal = await asyncio.create_subprocess_exec(
        *(*DROPFOUR, "play", "--plain", "--server", page_url(url), "--name=tui", "--opponent=zoë"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    printed = asyncio.create_task(terminal.communicate(b"1\n1\n1\n1\nn\n"))

    await expect(page.locator(".tray")).to_contain_text("30 s a move + 5 min · you move second")
    await button(page, "Accept").click()
    for column in (2, 3, 2):
        await drop(page, column)

    await says(page, "tui wins")
    assert "You win" in (await printed)[0].decode()


async def test_a_game_outlasts_a_reload_and_a_restart_with_its_clock(devices, tmp_path):
    async with Server(tmp_path / "arena.db") as server:
        assert page_url(server.url) in server.log
        page = await returning(devices, server.url, "Zoë")
        rival = await join(server.url, "rival", kind="human")
        await challenged_by(rival, page, "Zoë", bank_ms=600_000)
        await drop(page, 4)
        await reply(rival, 3)
        clock = page.locator(".near .clock")
        await expect(clock).not_to_have_text("10:00")

        await page.goto("about:blank")
        await page.goto(page_url(server.url))
        await board_shows(page, "43")
        assert 540 < await seconds_on(clock) < 600

        await server.stop(signal.SIGTERM)
        await expect(page.locator(".tray")).to_contain_text("Connecting")
        await server.start()
        await expect(page.locator(".far")).to_contain_text("Away, with 0:30 to return")
        rival = await join(server.url, "rival", kind="human")
        await expect(page.locator(".far")).not_to_contain_text("Away")
        shown = await seconds_on(clock)
        game = (await rival.expect("start"))["game"]
        position = await rival.ask("watch", "position", game=game)
        assert await seconds_on(clock) - 3 <= position["bank_ms"][0] / 1000 <= shown + 3
        await drop(page, 5)
        assert (await rival.expect("turn"))["moves"] == [3, 2, 4]


async def test_a_move_shows_at_once_and_is_sent_again_when_the_socket_is_dead(devices, url):
    rival = await join(url, "rival", kind="human")
    async with Link(int(url.rpartition(":")[2])) as link:
        page = await returning(devices, link.url, "Zoë", page=await devices.open("about:blank"))
        await page.clock.install()
        await challenged_by(rival, page, "Zoë")
        await expect(page.locator(".near .clock")).to_be_visible()

        link.fall_silent()
        await drop(page, 4)
        await board_shows(page, "4")
        await expect(page.locator(".tray")).to_have_text("Sending your move…")
        await page.clock.fast_forward(6000)

        assert (await rival.expect("turn"))["moves"] == [3]
        await expect(page.locator(".tray")).to_be_empty()
        await board_shows(page, "4")


async def test_an_invitation_survives_its_hosts_absence_and_then_shows_its_game(devices, url):
    host = await returning(devices, url, "Zoë")
    await button(host, "Invite a friend").click()
    await host.get_by_label("3 min").check()
    await host.get_by_label("They").check()
    await button(host, "Make the link").click()
    link = await host.locator(".link-text").inner_text()
    assert re.fullmatch(re.escape(page_url(url)) + r"#/invite/\w{16}", link)
    await check_looks(host)
    await host.goto("about:blank")

    guest = await visiting(devices, link, PHONE)
    await expect(guest.locator("main")).to_contain_text("Unrated · 3 min · you move first")
    await button(guest, "Play").tap()
    await expect(guest.locator("main")).to_contain_text("as soon as Zoë is here")
    await host.goto(link)
    await drop(guest, 7)
    await board_shows(host, "7")

    await guest.goto(link)
    await board_shows(guest, "7")
    await button(host, "Resign").click()
    await button(host.locator("dialog"), "Resign").click()
    await says(guest, "Zoë resigned")
    await button(guest, "Rematch").tap()
    await expect(host.locator(".tray")).to_contain_text("Unrated · 3 min · you move first")
    await button(host, "Accept rematch").click()
    await says(host, "Your move")


async def test_two_tabs_share_a_game_and_neither_fights_a_terminal(devices, url):
    one = await returning(devices, url, "Zoë")
    two = await one.context.new_page()
    await two.goto(one.url)
    await online(two)
    rival = await join(url, "rival", kind="human")

    await challenged_by(rival, one, "Zoë")
    await drop(two, 1)
    await reply(rival, 2)
    await drop(one, 3)
    await board_shows(two, "123")

    terminal = await join(url, "Zoë", kind="human")
    await expect(one.locator(".tray")).to_contain_text("Zoë has logged in elsewhere.")
    await reply(rival, 4)
    await reply(terminal, 5)
    await board_shows(one, "12345")
    await button(one, "Play here").click()
    assert (await terminal.expect("error"))["code"] == "replaced"


async def test_a_new_request_replaces_the_one_that_waits(devices, url):
    person = await join(url, "person", kind="human")
    page = await returning(devices, url, "Zoë")

    await button(page, "Challenge").click()
    await button(page.locator("dialog"), "Challenge").click()
    await person.send("decline", challenger=(await person.expect("offer"))["challenger"])
    await expect(page.locator(".tray")).to_have_text("person declined your challenge.")
    await button(page, "Challenge").click()
    await button(page.locator("dialog"), "Challenge").click()
    await person.expect("offer")
    await button(page, "Play a person").click()
    await person.expect("withdrawn")
    await person.send("seek")

    await expect(page.locator(".far")).to_contain_text("person")


@pytest.mark.parametrize(
    ("rules", "keys", "replies"),
    [(Rules(4, 4, 3), "444", (1, 1)), (Rules(16, 16, 5), "lmnop", (1, 1, 1, 1))],
)
async def test_any_board_is_drawn_and_played(devices, rules, keys, replies):
    async with arena(rules=rules) as url:
        page = await returning(devices, url, "Zoë", size=PHONE)
        await challenged_by(rival := await join(url, "rival", any_rules=True), page, "Zoë")
        await expect(page.locator(".columns button")).to_have_count(rules.columns)

        for key, column in zip(keys, (*replies, None), strict=True):
            await says(page, "Your move")
            await page.keyboard.press(key)
            if column:
                await reply(rival, column)

        await says(page, f"You win{rules.line_name.capitalize()}")
        await expect(page.locator(".winning")).to_have_count(rules.connect)
        await expect(page.locator("four-board")).to_be_in_viewport(ratio=1)
