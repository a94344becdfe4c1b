"""Thoughts in the report and on a student's page."""

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.outputs import write_for_class
from dropfour_client.tournament.publishing import publish
from dropfour_client.tournament.report import page as report_page
from dropfour_client.tournament.report.thoughts import Allowance
from tests.browser import PHONE, button, check_looks
from tests.client.thinkers import LABEL, MARKUP, MOVES, thoughts
from tests.client.tournament.results import standings_of

LOSS = PlayedGame(("Ann", "Bob"), 1, MOVES, 0, 1, "four", thoughts=thoughts())


def test_an_allowance_keeps_losses_before_other_games():
    allowance = Allowance(1800)

    for number, winner in enumerate([0, 0, 0, 1, 0]):
        allowance.offer(number, replace(LOSS, winner=winner), 0)

    assert (sorted(allowance.thoughts), allowance.is_exceeded) == ([0, 3], True)
    assert allowance.thoughts[3][:2] == (LOSS.thoughts[0], None)


@pytest.mark.asyncio(loop_scope="session")
async def test_the_report_shows_what_fits_as_text_and_says_so(devices, tmp_path, monkeypatch):
    monkeypatch.setattr(report_page, "REPORT_BYTES", 2000)
    games = [LOSS, replace(LOSS, round=2)]
    write_for_class(standings_of(["Ann", "Bob"], games, rounds=2), games, tmp_path, "Class")
    page = await devices.borrow(PHONE)
    await page.goto((tmp_path / "report.html").as_uri())

    await page.get_by_role("link", name="Ann", exact=True).click()
    await expect(page.locator(".said")).to_have_text(f"7{MARKUP}")
    await expect(page.locator(".numbers .chosen")).to_have_text(f"800{LABEL}")
    await check_looks(page)
    await page.get_by_title("Game 2").click()
    await expect(page.locator("#viewer")).to_contain_text("Some thoughts are left out")
    await expect(page.locator(".thought")).to_have_count(0)


@pytest.mark.asyncio(loop_scope="session")
async def test_a_student_has_only_their_own_and_an_aliased_report_none(devices, tmp_path):
    results = standings_of(["Ann", "Bob"], [LOSS])
    found = [Found(entry, (Person(entry.name),)) for entry in results.plan.entries]
    publish(Grader(found, GradingOptions(points=10), tmp_path), results, [LOSS], "Class")

    def plies_in(name):
        text = (tmp_path / name).read_text()
        return [ply for ply in range(8) if f"[{ply + 1}00," in text]

    assert plies_in("feedback/Ann.html") == [0, 2, 4, 6]
    assert plies_in("feedback/Bob.html") == [1, 3, 5, 7]
    assert plies_in("report.html") == plies_in("games.jsonl") == []
    page = await devices.borrow()
    await page.goto((tmp_path / "feedback/Ann.html").as_uri())
    await button(page.locator("#all"), "Previous move").click()
    await expect(page.locator("#all .said")).to_have_text(f"6{MARKUP}")
