"""The report, as a teacher and a student use it in a browser."""

import itertools
import json
import re

import pytest
from playwright.async_api import expect

from dropfour_bots.faults import Fault
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.outputs import write_for_class
from tests.browser import LAPTOP, PHONE, board_shows, button, check_looks
from tests.client.tournament.results import FOUR, HOSTILE, game, standings_of
from tests.client.tournament.test_rounds import plan_of, results_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

CRASH = Fault("crashed", "bot.py crashed: IndexError: <b>", "secret()", "bot.py", 12, "414")


def write_report(folder, size):
    """The earlier name wins both games. The last forfeits, and two share third place."""
    names = [
        *(f"Student Number {n}" for n in range(1, size - 1)),
        "Zoë Sørensen-Featherstonehaugh",
        HOSTILE[1],
    ]
    games = []
    for players in itertools.permutations(names, 2):
        winner = int(names.index(players[0]) > names.index(players[1]))
        if names[-1] in players:
            moves = FOUR[: 3 + winner]
            games.append(PlayedGame(players, 1, moves, 0, winner, "crashed", fault=CRASH))
        else:
            games.append(game(players, 0 if {*players} == {*names[2:4]} else winner))
    write_for_class(standings_of(names, games), games, folder, "Class")
    return (folder / "report.html").as_uri()


async def test_a_game_has_a_number_and_an_address_that_nothing_loses(devices, tmp_path):
    page = await devices.borrow()
    await page.goto(write_report(tmp_path, 30))
    await expect(page.locator(".podium li").last.locator("bdi")).to_have_count(2)

    await page.get_by_role("link", name="Student Number 2", exact=True).click()
    for part in (".opponents", "four-board", ".ending"):
        await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    await page.get_by_title("Game 31, playing first").click()
    await expect(page.locator(".winning")).to_have_count(4)
    await button(page, "Previous move").click()
    await page.get_by_role("link", name="Crosstable").click()
    await expect(page.locator(".grid")).to_be_visible()
    await page.reload()
    await board_shows(page, "414141")
    await page.get_by_role("link", name="Close").click()
    await page.go_back()

    await expect(page.locator("h2")).to_have_text("Game 31")
    await board_shows(page, "414141")
    listed = json.loads((tmp_path / "games.jsonl").read_text().splitlines()[30])
    await expect(page.locator(".player bdi")).to_have_text(listed["players"])


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1], LAPTOP])
async def test_a_forfeit_says_who_and_why_at_every_size(devices, tmp_path, size):
    page = await devices.borrow(size)
    await page.goto(write_report(tmp_path, 6))
    row = page.locator("tbody tr").last
    error = "bot.py crashed: IndexError: <b> (line 12)"

    await expect(row).to_contain_text(f"10 forfeitscrashed ×10{error} ×10Log: logs/")
    await expect(row.get_by_text("0–10–0")).to_be_visible()
    await row.get_by_role("link").click()

    await expect(page.locator(".ending")).to_contain_text(f"Forfeit: {HOSTILE[1]} crashed{error}")
    await expect(page.locator(".result")).to_have_text(["F"] * 10)
    await expect(page.locator("four-board")).to_be_in_viewport(ratio=1)
    await check_looks(page)
    await page.get_by_role("link", name="Crosstable").click()
    await expect(page.locator(".grid .forfeited")).to_have_count(5)
    await check_looks(page)
    assert "secret" not in await page.content()


async def test_a_large_crosstable_keeps_its_names_and_prints_whole(devices, tmp_path):
    page = await devices.open(write_report(tmp_path, 50) + "#/crosstable", PHONE)

    await page.get_by_role("link", name="26–50").click()
    await expect(page.locator("thead th bdi").last).to_have_text(HOSTILE[1])
    await page.locator(".grid td a").last.scroll_into_view_if_needed()
    for name in (page.locator(".grid thead th").last, page.locator(".grid tbody th").last):
        await expect(name).to_be_in_viewport()

    await page.set_viewport_size({"width": 700, "height": 1000})  # A4, within its margins.
    await page.emulate_media(media="print")
    await page.evaluate("dispatchEvent(new Event('beforeprint'))")
    await expect(page.locator(".grid td a")).to_have_count(50 * 49)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_a_search_shows_the_students_own_points_against_everyone(devices, tmp_path):
    page = await devices.borrow()
    await page.goto(write_report(tmp_path, 40) + "#/crosstable")

    await page.get_by_role("searchbox").fill("zoe soren")

    await expect(page.locator(".grid tbody th")).to_have_text([re.compile("Zoë")] * 2)
    await expect(page.locator(".grid td a")).to_have_text(["0"] * 38 + ["2"])
    await page.get_by_role("searchbox").fill("game 7")
    await page.get_by_role("link", name="Open game 7").click()
    await expect(page.locator("h2")).to_have_text("Game 7")


async def test_a_link_to_what_is_not_there_says_so(devices, tmp_path):
    page, report = await devices.borrow(), write_report(tmp_path, 6)

    for query, text in (
        ("game=31", "There is no game 31. This report has 30 games."),
        ("game=0", "There is no game 0."),
        ("game=x", "There is no such game."),
        ("entrant=Nobody", "No entrant has that name."),
    ):
        await page.goto(f"{report}#/standings?{query}")
        await expect(page.get_by_role("alert")).to_contain_text(text)


@pytest.mark.parametrize(
    ("format", "view", "shown"), [("knockout", "Bracket", 7), ("swiss", "Rounds", 15)]
)
async def test_each_pairing_of_a_round_leads_to_its_games(devices, tmp_path, format, view, shown):
    results, games = results_of(tmp_path, plan_of("abcdef", format=format))
    write_for_class(results, games, tmp_path, "Class")
    page = await devices.borrow(PHONE)
    await page.goto((tmp_path / "report.html").as_uri())

    await page.get_by_role("link", name=view).click()
    await expect(page.locator(".meeting")).to_have_count(shown)
    await check_looks(page)
    last = page.locator("a.meeting").last
    names = await last.locator("bdi").all_inner_texts()
    await last.click()

    await expect(page.locator(".player bdi")).to_have_count(2)
    assert sorted(await page.locator(".player bdi").all_inner_texts()) == sorted(names)
