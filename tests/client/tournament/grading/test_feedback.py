"""A student's own page, and the command on it."""

import json
import re
import shlex
from dataclasses import replace

import pytest
from playwright.async_api import expect

from dropfour_bots.faults import Fault
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.logs import Logs
from dropfour_client.tournament.model import Check, Entry, Plan, PlayedGame, TournamentSettings
from dropfour_client.tournament.publishing import publish
from dropfour_client.tournament.standings import PartMark, tabulate
from dropfour_client.tournament.worker.messages import Checked, GameReport
from tests.browser import LAPTOP, PHONE, board_shows, button, check_looks
from tests.client.tournament.classes import games_in, write
from tests.client.tournament.results import FOUR, HOSTILE
from tests.support import dropfour_here

SECRET_SEED = 918273645546372819
STAFF = "staff/solution.py"
DICE = """
import random
KEPT, TASTE = random.Random(), [random.random() for _ in range(7)]

def pick(columns, rolled):
    global memory
    memory += random.random() + random.Random().random() + KEPT.random() + rolled
    return max(columns, key=lambda c: (memory * 1000 * TASTE[c]) % 1)
"""
KEEPS_STATE = f"""{DICE}
from dropfour_bots import Bot

class Gambler(Bot):
    def game_started(self, game):
        global memory
        memory = random.random()

    def choose(self, turn):
        return pick(turn.board.open_columns, turn.rng.random())
"""
KAGGLE = f"""{DICE}
memory = random.random()

def agent(obs, config):
    return pick([c for c in range(7) if not obs.board[c]], 0)
"""


def write_class(folder, *, adjust="", marks=None):
    """Ann loses to the staff's bot and crashes against a pair, who crash against her too."""
    entries = (
        Entry("Ann", "/home/teacher/ann.py", "python", "bot.py"),
        Entry("Bob and Cy", "pair (bob@example.invalid)", "python", "theirs.py"),
        Entry(STAFF, STAFF, "python", "solution.py", in_gauntlet=True),
    )
    people = [(Person("Ann"),), (Person("Bob"), Person("Cy")), ()]
    settings = TournamentSettings(
        1, 100, "empty", SECRET_SEED, 60, 100, is_graded=True, draws_by_name=False
    )
    folder.mkdir(exist_ok=True)
    logs, games = Logs(folder, entries, settings.rules, kept=set()), []
    for entry in entries:
        logs.add_check(entry, Checked(Check(entry.name)))
    for players, moves, winner, error in [
        ((STAFF, "Ann"), FOUR, 0, ""),
        (("Ann", "Bob and Cy"), FOUR[:2], 1, HOSTILE[1]),
        (("Bob and Cy", "Ann"), FOUR[:4], 1, "their error"),
    ]:
        fault = Fault("crashed", f"crashed: {error}", "Traceback", "x.py", 12) if error else None
        reason = "crashed" if error else "four"
        games.append(PlayedGame(players, 1, moves, 0, winner, reason, fault=fault, seed=77))
        printed = tuple(f"{name[:3]} printed {HOSTILE[2]}\n" for name in players)
        logs.add_game(GameReport(games[-1], printed, fault))
    write(folder.parent, {"adjust.csv": f"student,days_late,comment\n{adjust}"})
    options = GradingOptions(
        points=30, late_percent_per_day=10, adjust=folder.parent / "adjust.csv"
    )
    checks = {entry.name: Check(entry.name) for entry in entries}
    results = replace(tabulate(Plan(settings, entries), checks, games), marks=marks or {})
    results = replace(results, doubts={"Bob and Cy": "It needed 900 ms"})
    publish(Grader(list(map(Found, entries, people)), options, folder), results, games, "Class")
    return {path.stem: path for path in (folder / "feedback").iterdir()}


def test_a_page_holds_nothing_of_anyone_else(tmp_path):
    write(tmp_path, {"out/feedback/Gone.html": ""})

    pages = write_class(tmp_path / "out", adjust="Cy,1,For Cy alone")

    assert sorted(pages) == ["Ann", "Bob", "Cy"]
    assert {path.stat().st_mode & 0o077 for path in pages.values()} == {0}
    ann, bob = pages["Ann"].read_text(), pages["Bob"].read_text()
    aliases = json.loads((tmp_path / "out" / "aliases.json").read_text()).values()
    others = ["Bob", "their error", "theirs.py", "solution", "sta printed", "teacher/", *aliases]
    assert [word for word in [*others, str(SECRET_SEED)] if word in ann] == []
    assert "Ann printed" in ann
    assert re.findall(r"\bCy\b|\bAnn\b|bob@|900 ms", bob) == []
    assert ("Not final" in ann, "Not final" in bob) == (False, True)
    assert str(SECRET_SEED) not in (tmp_path / "out" / "report.html").read_text()


def test_a_page_is_found_by_its_students_name_and_namesakes_by_their_ids(tmp_path):
    roster = """name,id\nAnn,1\n"Fir, Fay",2\n"O'Neil, Pat",3\n"Oak, Al",4\nOak Al,5\n"""
    write(tmp_path, {"class/Ann.py": KAGGLE, "roster.csv": roster})
    flags = ["--roster=roster.csv", "--gauntlet=random", "--games=2", "--move-ms=20000"]

    dropfour_here("tournament", "class", "--out=out", "--parallel=1", *flags, cwd=tmp_path)

    pages = sorted(path.stem for path in (tmp_path / "out" / "feedback").iterdir())
    assert pages == ["Ann", "Fir Fay", "O_Neil Pat", "Oak Al 4", "Oak Al 5"]


@pytest.mark.asyncio(loop_scope="session")
@pytest.mark.parametrize("size", [PHONE, LAPTOP])
async def test_a_student_sees_the_grade_the_forfeit_and_the_lesson(devices, tmp_path, size):
    marks = {"Ann": [PartMark(HOSTILE[1], 0.6, 1, "You won."), PartMark("Place", 0.4, 0.5, "2nd")]}
    pages = write_class(tmp_path / "out", adjust=f"Ann,2,{HOSTILE[1]}", marks=marks)

    page = await devices.open(pages["Ann"].as_uri(), size)

    await expect(page.locator(".total")).to_have_text("18 of 30")
    await expect(page.locator(".account .number")).to_have_text(["18 of 18", "6 of 12", "−6"])
    await expect(page.locator("blockquote")).to_have_text(HOSTILE[1])
    await expect(page.locator("#forfeits .ending")).to_contain_text(f"{HOSTILE[1]} (x.py, line 12)")
    await expect(page.locator("#forfeits .output")).to_contain_text(f"Ann printed {HOSTILE[2]}")
    lesson = page.locator("#lessons")
    await expect(lesson).to_contain_text("Move 6: Column 1 does not block the four in column 4.")
    await expect(lesson.locator(".again")).to_contain_text("think bot.py 41414 --game-seed 77 ")
    await button(lesson, "Previous move").click()
    await board_shows(lesson, "41414")
    await button(page.locator("#all"), "Won").click()
    await expect(page.locator("#all .ending")).to_have_text("Won: the opponent forfeited")
    await check_looks(page)


def test_think_repeats_the_moves_of_bots_that_roll_dice_and_remember(tmp_path):
    write(tmp_path, {"class/a.py": KEEPS_STATE, "class/b.py": KAGGLE})
    flags = ["--games=2", "--move-ms=20000", "--parallel=1", f"--seed={SECRET_SEED}"]
    dropfour_here("tournament", "class", "--points=10", "--out=out", *flags, cwd=tmp_path)
    page = (tmp_path / "out" / "feedback" / "a.html").read_text()
    options = shlex.split(re.search(r'"options":"(.*?)"', page)[1])
    game = games_in(tmp_path / "out")[-1]
    names = json.loads((tmp_path / "out" / "aliases.json").read_text())
    moves = game["moves"]

    for ply in (len(moves) - 2, len(moves) - 1):
        (name,) = (name for name, alias in names.items() if alias == game["players"][ply % 2])
        position = "".join(str(column + 1) for column in moves[:ply])
        again = [f"--game-seed={game['seed']}", f"--opening={game['opening']}", *options]
        done = dropfour_here("think", f"class/{name}.py", position, *again, "--json", cwd=tmp_path)

        assert json.loads(done.stdout)["column"] == moves[ply]
        assert "now plays" not in done.stderr
