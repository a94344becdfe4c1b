"""The analysis board, puzzles, and what helps at the board, in a real browser."""

import asyncio

import pytest
import pytest_asyncio
from playwright.async_api import expect

from dropfour_client.local.analysis import answer_questions
from tests.browser import PHONE, board_shows, button, check_looks
from tests.client.web.playing import challenged_by, drop, page_url, reply, returning, says
from tests.wire import OPERATOR, join

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.usefixtures("analyst")]


@pytest_asyncio.fixture(loop_scope="session")
async def analyst(url):
    ready = asyncio.Event()
    task = asyncio.create_task(answer_questions(url, OPERATOR, ready.set))
    await ready.wait()
    yield
    task.cancel()
    await asyncio.wait([task])


async def test_a_loss_is_explained_retried_played_on_and_met_again_as_a_puzzle(devices, url):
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
    await says(page, "Red's mistakeColumn 7 misses a win at once in column 1.")
    await expect(page.locator(".cause")).to_have_count(4)
    await expect(page.locator(".values .best")).to_have_text("W1")
    await check_looks(page)

    await button(page, "Try again").tap()
    await expect(page.locator(".values .best")).to_have_count(0)
    await page.keyboard.press("3")
    await says(page, "Not that one")
    await page.keyboard.press("1")
    await says(page, "That keeps the win")

    await page.keyboard.press("ArrowLeft")
    await button(page, "Play on from here").tap()
    await button(page, "Play").tap()
    assert (await bob.expect("offer"))["moves"] == [0, 1, 0, 1, 0, 1]

    await page.goto(page_url(url, "#/puzzles"))
    await expect(page.locator(".player")).to_contain_text("From a game that you lost")
    await board_shows(page, "121212")
    await page.keyboard.press("1")
    await says(page, "Well played")
    await check_looks(page)
    await page.reload()
    await expect(page.locator(".panel")).to_contain_text("A new puzzle")
    await expect(page.locator(".panel")).to_contain_text("1 solved")

    await page.goto(page_url(url, "#/analyse/4444355433552162?move=14"))
    await says(page, "Red to moveColumn 6 does not block the four in column 2.")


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
