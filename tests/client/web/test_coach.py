"""The analysis board, puzzles, and what helps at the board, in a real browser."""

import asyncio
import json
import threading
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import pytest
import pytest_asyncio
from playwright.async_api import expect

from dropfour_client.local import analysis
from dropfour_protocol import Rules
from tests.browser import PHONE, board_shows, button, check_looks
from tests.client.web.playing import arena, challenged_by, drop, page_url, reply, returning, says
from tests.wire import OPERATOR, join

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.usefixtures("analyst")]


@asynccontextmanager
async def analysing(url):
    ready = asyncio.Event()
    task = asyncio.create_task(analysis.answer_questions(url, OPERATOR, ready.set))
    await ready.wait()
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


@pytest_asyncio.fixture(loop_scope="session")
async def analyst(url):
    async with analysing(url):
        yield


@contextmanager
def answers_held(monkeypatch):
    """The slowest of round trips: the analysis process answers nothing until this ends."""
    answer, released = analysis.answer, threading.Event()
    monkeypatch.setattr(analysis, "answer", lambda *job: released.wait() and answer(*job))
    try:
        yield
    finally:
        released.set()


def moves_of(page, line):
    return page.get_by_role("group", name=line, exact=True).get_by_role("button")


async def test_a_loss_is_explained_retried_played_on_and_met_again_as_a_puzzle(
    devices, url, monkeypatch
):
    page = await returning(devices, url, "ada", size=PHONE)
    bob = await join(url, "bob", kind="human")
    await challenged_by(bob, page, "ada")
    for column in (1, 1, 1, 7):
        await drop(page, column)
        await reply(bob, 2)

    analyse = page.get_by_role("link", name="Analyse")
    await expect(page.locator(".status span")).to_have_count(2)  # The rating pushes it down.
    await expect(analyse).to_be_in_viewport(ratio=1)
    await analyse.tap()
    await says(page, "Red to moveColumn 7 was played here, and missed a win.")
    await expect(page.locator(".cause, .values .best")).to_have_count(0)
    await button(page, "Show why").tap()
    await says(page, "Red's deciding mistakeColumn 7 misses a win at once in column 1.")
    await expect(page.locator(".cause")).to_have_count(4)
    await expect(page.locator(".values .best")).to_have_text("W1")
    await check_looks(page)

    await button(page, "Try again").tap()
    await page.keyboard.press("3")
    await says(page, "Not that one")
    await page.keyboard.press("1")
    await says(page, "That keeps the win")

    await button(page, "Back to the game").tap()
    await page.reload()
    await expect(moves_of(page, "Variation")).to_have_text(["1"])
    await expect(moves_of(page, "Game")).to_have_text(list("12121272"))
    await page.keyboard.press("ArrowRight")
    await button(page, "Play on").tap()
    await button(page, "Play").tap()
    offer = await bob.expect("offer")
    assert (offer["moves"], offer["seat"]) == ([0, 1, 0, 1, 0, 1, 6], 1)
    await button(page, "Cancel").tap()

    await page.goto(page_url(url, "#/puzzles"))
    await expect(page.locator(".player")).to_contain_text("From a game that you lost")
    await board_shows(page, "121212")
    await page.keyboard.press("6")
    await says(page, "Not that one")
    await button(page, "Analyse").tap()
    await says(page, "Red's deciding mistakeColumn 6 misses")
    await page.go_back()
    await says(page, "Have another go")
    await page.keyboard.press("1")
    await says(page, "It will come back")
    await check_looks(page)

    # The first tap's answer comes after the second tap, and before the third.
    place = await button(page, "Next puzzle").bounding_box()
    tap = partial(page.touchscreen.tap, place["x"] + 9, place["y"] + 9)
    with answers_held(monkeypatch):
        await tap()
        await tap()
    await expect(page.locator(".panel")).to_contain_text("A new puzzle")
    await tap()
    await expect(button(page, "Show the move")).to_be_enabled()
    await expect(button(page, "Next puzzle")).to_be_disabled()

    laptop = await returning(devices, url, "ada", "#/puzzles")
    await expect(laptop.locator(".panel")).to_contain_text("A new puzzle")
    assert '"missed":1' in json.loads(await laptop.evaluate("localStorage['dropfour / puzzles']"))


async def test_discs_drop_while_it_solves_and_a_deep_mistake_is_played_out(
    devices, url, monkeypatch
):
    with answers_held(monkeypatch):
        page = await returning(devices, url, "ada", "#/analyse/")
        await board_shows(page, "")
        await page.keyboard.type("121212133")
        await board_shows(page, "121212133")
    await says(page, "The game is over")
    await board_shows(page, "1212121")

    await button(page, "Paste").click()
    await page.get_by_role("textbox").fill(page_url(url, "#/analyse/13536336477435?review=1"))
    await button(page, "Analyse").click()
    await says(page, "overlooked a threat")
    await button(page, "Deciding move").click()
    await says(page, "lets the opponent build a trap")
    await button(page, "Play it out").click()
    await moves_of(page, "Variation").last.click()
    await expect(page.locator(".winning")).to_have_count(4)
    await says(page, "lets the opponent build a trap")

    await page.goto(page_url(url, "#/analyse/445"))
    await moves_of(page, "Best line").nth(1).click()
    await expect(moves_of(page, "Variation").nth(1)).to_have_attribute("aria-current", "true")

    # The board that is being left steps once more, and must not take the address back.
    await page.evaluate("""() => {
      location.hash = "#/analyse/414112414?review=1";
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Home", bubbles: true }));
    }""")
    await button(page, "Show why").click()
    await says(page, "Yellow was lost from the startColumn 1 does not block")


async def test_people_share_hints_and_agree_on_take_backs(devices, url):
    page = await returning(devices, url, "ada")
    bob = await join(url, "bob", kind="human")
    await challenged_by(bob, page, "ada", rated=False)
    await button(page, "Hint").click()
    await says(page, "You both see this hint. Best is 4")
    game = (await bob.expect("hint"))["game"]

    await drop(page, 4)
    await reply(bob, 1)
    await bob.send("take_back", game=game)
    await button(page, "Allow").click()
    await board_shows(page, "4")

    await button(page, "Take back").click()
    await says(page, "You asked")
    await bob.send("answer_take_back", game=game, agree=False)
    await says(page, "No take-back")

    await bob.send("abort", game=game)
    await says(page, "No result")


async def test_quick_play_says_why_it_waits_after_several_aborts(devices, url):
    page = await returning(devices, url, "ada")
    bob = await join(url, "bob", kind="human")
    for _ in range(3):
        await challenged_by(bob, page, "ada")
        await button(page, "Abort").click()
        await page.get_by_role("dialog").get_by_role("button", name="Abort").click()
        await says(page, "No result")

    await button(page, "New game").click()

    await expect(page.locator(".tray")).to_contain_text("since you left several games")


async def test_a_wide_board_is_analysed_as_far_as_it_is_proved(devices):
    async with arena(rules=Rules(11, 9, 5)) as url, analysing(url):
        page = await returning(devices, url, "ada", "#/analyse/kakakakak?review=1", size=PHONE)
        await says(page, "Column a was played here, and overlooked a threat.")
        await button(page, "Show why").click()

        await says(page, "Column a does not block the five in column k.")
        await expect(page.locator(".values span")).to_have_text(["L1"] * 10 + ["?"])
        await expect(moves_of(page, "Game")).to_have_text(list("kakakakak"))
        await expect(page.locator(".moves .mistake")).to_have_count(0)
        await check_looks(page)
        await page.goto(page_url(url, "#/analyse/kl"))
        await expect(page.locator("main")).to_contain_text("That is not a position.")
