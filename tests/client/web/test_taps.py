"""A tap does one thing, and is never lost, over a slow or broken connection."""

import pytest
from playwright.async_api import expect

from dropfour_server.clock import TimeControl
from tests.browser import PHONE, board_shows, button
from tests.client.web.playing import arena, challenged_by, drop, reply, returning, says
from tests.client.web.test_upload import DROP, judge
from tests.faults.rig import Link
from tests.wire import OPERATOR, join

pytestmark = pytest.mark.asyncio(loop_scope="session")


def relay(url):
    return Link(int(url.rpartition(":")[2]))


async def centre(target):
    box = await target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def resign(page):
    await button(page, "Resign").click()
    await button(page.locator("dialog"), "Resign").click()


async def test_two_taps_on_rematch_book_one_game(devices, url):
    bot = await join(url, "bot")
    async with relay(url) as link:
        page = await returning(devices, link.url, "Zoë", size=PHONE)
        await challenged_by(bot, page, "Zoë")
        await bot.send("resign", game=(await bot.expect("start"))["game"])
        await says(page, "You win")
        link.round_trip_ms = 600

        await button(page, "Rematch").evaluate("(it) => [it.click(), it.click()]")
        await bot.send("resign", game=(await bot.expect("start"))["game"])
        await bot.expect("end")
        await expect(page.locator(".score")).to_have_text("You lead 2–0")

        assert (await bot.ask("get_live_games", "live_games"))["total"] == 0


async def test_the_second_half_of_a_double_click_presses_nothing_new(devices, url):
    bot = await join(url, "bot")
    page = await returning(devices, url, "Zoë")

    await page.locator(".bot").dblclick()
    await button(page, "Play").click()
    await says(page, "Your move")
    spot = await centre(page.get_by_role("button", name="Column 4:"))
    await page.mouse.click(*spot)
    await reply(bot, 1)
    await board_shows(page, "41")
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await drop(page, 5)

    await board_shows(page, "415")


async def test_a_double_tap_of_a_finger_leaves_its_dialog_open(devices, url):
    page = await returning(devices, url, "Zoë", size=PHONE)
    x, y = await centre(button(page, "Invite a friend"))
    screen = await page.context.new_cdp_session(page)

    # The times are given, so a busy machine cannot draw the two taps apart.
    now = await page.evaluate("Date.now() / 1000")
    for step, kind in enumerate(["touchStart", "touchEnd"] * 2):
        points = [] if step % 2 else [{"x": x, "y": y}]
        touch = {"type": kind, "touchPoints": points, "timestamp": now + step / 20}
        await screen.send("Input.dispatchTouchEvent", touch)
        if step % 2:
            await expect(page.locator("dialog")).to_be_visible()

    for option in ("Rated", "Standard", "Take turns"):
        await expect(page.get_by_label(option, exact=True)).to_be_checked()


async def test_a_resignation_waits_for_the_connection_and_says_so(devices, url):
    rival = await join(url, "rival", kind="human")
    async with relay(url) as link:
        page = await returning(devices, link.url, "Zoë")
        await challenged_by(rival, page, "Zoë")
        link.refusing = True
        link.cut()
        await expect(page.locator(".tray")).to_contain_text("Connecting")

        await drop(page, 4)
        await resign(page)
        await expect(page.locator(".tray")).to_contain_text(
            "Then your move and your resignation will be sent."
        )
        await expect(button(page, "Resign")).to_have_attribute("aria-busy", "true")
        link.refusing = False

        end = await rival.expect("end")
        assert (end["moves"], end["reason"]) == ([3], "resigned")
        await says(page, "You resigned")


async def test_a_hint_says_that_it_is_coming_and_two_taps_take_back_one_move(devices, url):
    bot = await join(url, "bot")
    analyst = await join(url, token=OPERATOR)  # It never answers.
    await analyst.send("take_jobs")
    async with relay(url) as link:
        page = await returning(devices, link.url, "Zoë")
        await challenged_by(bot, page, "Zoë")
        for column in (4, 5):
            await drop(page, column)
            await reply(bot, 1)
        await says(page, "Your move")
        link.round_trip_ms = 600

        await button(page, "Hint").click()
        await says(page, "Working out a hint…")
        await button(page, "Take back").evaluate("(it) => [it.click(), it.click()]")
        await board_shows(page, "41")
        await drop(page, 6)

        assert (await bot.expect("turn"))["moves"] == [3, 0, 5]


async def test_the_choice_of_a_version_waits_for_the_connection_and_its_button_is_busy(devices):
    async with arena(hosted_clock=TimeControl(100, 10_000)) as url, relay(url) as link:
        host = await join(url, token=OPERATOR)
        await host.send("host", cores=1)
        page = await returning(devices, link.url, "Zoë")
        status = page.locator("main [role=status]")
        await page.evaluate(DROP, "first")
        await button(page, "Upload").click()
        await judge(host)
        await expect(status).to_contain_text("Version 1 is playing")
        await page.evaluate(DROP, "second")
        await judge(host)
        await expect(status).to_contain_text("Version 2 is playing")
        link.refusing = True
        link.cut()
        await expect(page.locator(".tray")).to_contain_text("Connecting")

        await button(page, "Use").click()
        await expect(page.locator("[data-sending]")).to_have_text("Use")
        await expect(page.locator(".tray")).to_contain_text("your choice of version will be sent")
        link.refusing = False

        await expect(status).to_contain_text("Version 1 is playing")
        await expect(page.locator("[data-sending]")).to_have_count(0)


async def test_a_button_keeps_its_element_when_another_appears_before_it(devices, url):
    page = await returning(devices, url, "Zoë")

    label = await page.evaluate("""async () => {
        const { h, render } = await import("./shared/view.js");
        const row = document.createElement("div");
        render(row, h("button", {}, "Play on"));
        const pressed = row.firstChild;
        render(row, h("button", {}, "Try again"), h("button", {}, "Play on"));
        return pressed.textContent;
    }""")

    assert label == "Play on"
