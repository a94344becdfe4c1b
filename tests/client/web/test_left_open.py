"""What is open is kept and shown, and a game feels alive."""

import re

import pytest
from playwright.async_api import expect

from dropfour_server.arena.games import active_game, active_games
from tests.browser import PHONE, board_shows, button, check_looks
from tests.client.web.playing import (
    arena,
    challenged_by,
    drop,
    page_url,
    reply,
    returning,
    says,
    visiting,
)
from tests.wire import join, play_game

pytestmark = pytest.mark.asyncio(loop_scope="session")

_RECORD_CUES = """
window.notes = [];
window.buzzes = [];
OscillatorNode.prototype.start = function () { notes.push(this.frequency.value); };
OscillatorNode.prototype.stop = () => {};
Object.defineProperty(BaseAudioContext.prototype, "state", { value: "running" });
navigator.vibrate = (pattern) => buzzes.push(pattern);
"""


async def test_a_take_back_request_and_the_games_clock_outlast_a_reload(devices, url):
    page = await returning(devices, url, "Zoë")
    rival = await join(url, "rival", kind="human")
    await challenged_by(rival, page, "Zoë", bank_ms=180_000)
    game = (await rival.expect("start"))["game"]
    await drop(page, 4)
    await reply(rival, 3)
    await rival.ask("take_back", "take_back_news", game=game)

    await page.reload()
    await button(page, "Allow").click()
    await board_shows(page, "4")
    await rival.ask("resign", "end", game=game)
    await page.reload()
    await button(page, "Rematch").click()

    offer = await rival.expect("offer")
    assert (offer["bank_ms"], offer["rated"], offer["seat"]) == (180_000, False, 0)


async def test_the_lobby_shows_an_invitation_which_outlasts_a_cancelled_search(devices, url):
    page = await returning(devices, url, "Zoë", size=PHONE)
    await button(page, "Invite a friend").click()
    await button(page, "Make the link").click()
    code = (await page.locator(".link-text").inner_text()).rpartition("/")[2]
    await page.get_by_role("link", name="Play", exact=True).click()
    await button(page, "Play a person").click()
    await button(page, "Cancel").click()

    await page.reload()
    await expect(page.locator(".left-open")).to_contain_text("Rated · 30 s a move + 5 min")
    await expect(page.locator(".brand")).to_have_text("Dropfour", use_inner_text=True)
    await expect(page.locator(".top nav").get_by_text("Puzzles")).to_be_in_viewport(ratio=1)
    await check_looks(page)
    await button(page, "Withdraw").click()

    await expect(page.locator(".left-open")).to_have_count(0)
    guest = await join(url)
    assert (await guest.ask("get_invitation", "error", code=code))["code"] == "no_invitation"


async def test_an_invitations_link_leads_to_its_game_after_a_restart(devices, tmp_path):
    async with arena(database=tmp_path / "arena.db") as url:
        host, guest = [await join(url, name, kind="human") for name in ("host", "guest")]
        code = (await host.ask("invite", "invitation"))["code"]
        await guest.ask("accept_invitation", "start", code=code)
        await reply(host, 4)
        await guest.expect("turn")

    async with arena(database=tmp_path / "arena.db") as url:
        await board_shows(await visiting(devices, page_url(url, f"#/invite/{code}")), "4")


async def test_both_sides_see_a_challenge_to_someone_who_is_playing(devices, url):
    other = await returning(devices, url, "Max", size=PHONE)
    page = await returning(devices, url, "Zoë")
    await challenged_by(bot := await join(url, "bot"), page, "Zoë")

    await other.goto(page_url(url, "#/player/Zoë"))
    await button(other, "Challenge").click()
    await button(other.locator("dialog"), "Challenge").click()
    await expect(other.locator(".tray")).to_contain_text("Zoë is playing, and can accept after")
    await expect(page.locator(".challenger")).to_contain_text("challenges you")
    await bot.send("resign", game=(await bot.expect("start"))["game"])
    await button(page, "Accept").click()

    await says(other, "Your move")


async def test_the_clock_is_in_two_parts_and_both_ratings_follow_a_rated_game(devices, url):
    page = await returning(devices, url, "Zoë", size=PHONE)
    await challenged_by(rival := await join(url, "rival", kind="human"), page, "Zoë")
    await expect(page.locator(".near")).to_contain_text("for a first disc")
    await expect(page.locator(".far .clock")).to_have_text("30 s move 5:00 reserve")
    await check_looks(page)

    await rival.send("resign", game=(await rival.expect("start"))["game"])

    for side in (".near", ".far"):
        await expect(page.locator(f"{side} .player > div > small")).to_have_text(
            re.compile(r"^\D*\d")
        )
    await page.get_by_role("link", name="Watch").click()
    await expect(page.locator(".pairing span", has_text="won")).to_contain_text("Zoë")


async def test_a_game_with_no_first_disc_is_called_off(devices, url, monkeypatch):
    monkeypatch.setattr(active_game, "FIRST_DISC_MS", 500)
    page = await returning(devices, url, "Zoë")

    await (await join(url, "rival", kind="human")).send("challenge", opponent="Zoë", seat=1)
    await button(page, "Accept").click()

    await says(page, "No result")


async def test_an_untimed_game_is_paused_and_resumed(devices, url, monkeypatch):
    monkeypatch.setattr(active_games, "UNTIMED_ABSENCE_MS", 1)
    page = await returning(devices, url, "Zoë")
    await challenged_by(bot := await join(url, "bot"), page, "Zoë")
    await drop(page, 4)
    await reply(bot, 3)
    await board_shows(page, "43")
    address = page.url

    await page.goto("about:blank")
    assert (await bot.expect("end"))["reason"] == "aborted"
    await page.goto(address)
    await says(page, "Paused")
    await expect(button(page, "Resume")).to_be_visible()
    await page.get_by_role("link", name="Play", exact=True).click()
    await button(page.locator(".left-open"), "Resume").click()
    await drop(page, 5)

    assert (await bot.expect("turn"))["moves"] == [3, 2, 4]
    await expect(page.locator(".moves .given")).to_have_count(0)


async def test_a_players_games_stay_current_and_back_finds_the_page_as_it_was(devices, url):
    one, two = await join(url, "one"), await join(url, "two")
    for _ in range(17):
        await play_game(one, two, "two")
    page = await returning(devices, url, "Zoë", "#/player/one")
    games = page.locator(".past")
    await button(page, "Older games").click()
    await expect(games).to_have_count(17)

    await play_game(one, two, "two")
    await expect(games).to_have_count(18)
    await games.last.scroll_into_view_if_needed()
    scrolled = await page.evaluate("scrollY")
    await games.last.click()
    await says(page, "one wins")
    assert await page.evaluate("scrollY") == 0 < scrolled
    await page.go_back()

    await expect(games).to_have_count(18)
    assert await page.evaluate("scrollY") == scrolled


async def test_each_event_has_its_sound_until_it_is_muted(devices, url):
    page = await devices.open("about:blank")
    await page.add_init_script(_RECORD_CUES)
    await page.clock.install()
    await returning(devices, url, "Zoë", page=page)
    await page.get_by_role("heading", level=1).click()
    rival = await join(url, "rival", kind="human")

    async def heard():
        return await page.evaluate("[notes.splice(0), buzzes.splice(0).length]")

    await challenged_by(rival, page, "Zoë", bank_ms=600_000)
    game = (await rival.expect("start"))["game"]
    assert await heard() == [[659, 523, 659, 392, 523], 2]
    await drop(page, 4)
    await reply(rival, 3)
    await board_shows(page, "43")
    assert await heard() == [[196, 262], 1]
    await page.clock.fast_forward(595_000)
    assert await heard() == [[880, 880, 880], 1]
    await rival.send("resign", game=game)
    await says(page, "You win")
    assert await heard() == [[523, 659, 784, 1047], 1]

    await button(page, "Mute").click()
    await page.reload()
    await expect(button(page, "Unmute")).to_be_visible()
    await says(page, "You win")
    await rival.send("challenge", opponent="Zoë", seat=1)
    await button(page, "Accept").click()
    await says(page, "Your move")
    assert await heard() == [[], 0]
