"""Equal work gets an equal grade, which rests on enough games."""

import json
import stat
from itertools import permutations

import pytest

from dropfour_bots.solver import Solver
from dropfour_client.tournament.length import GradescopeBudget, rounds_for_grades
from dropfour_client.tournament.model import Check, Entry, Plan, PlayedGame, TournamentSettings
from dropfour_client.tournament.standings import tabulate
from dropfour_protocol import Board
from tests.client.tournament.classes import RANDOM, games_in, grades_in, write
from tests.support import dropfour

# Its own dice, and a memory of earlier games.
REMEMBERS = """
import random
dice, own, moves = random.Random(), random.Random(7), []
def choose(turn):
    moves.append(dice.randrange(7) + own.randrange(7))
    return turn.board.open_columns[sum(moves) % len(turn.board.open_columns)]
"""


def entries(names, gauntlet=""):
    return [Entry(name, name, in_gauntlet=name in gauntlet) for name in names]


@pytest.mark.parametrize(
    ("names", "gauntlet", "broken", "rounds"),
    [
        ("ab", "", "", 100),
        ("abcd", "", "", 34),
        ("abcd", "", "d", 50),
        ("abcXY", "XY", "c", 50),
        ("ab", "", "b", 1),
        (map(str, range(101)), "", "", 1),
    ],
)
def test_a_grade_rests_on_200_games(names, gauntlet, broken, rounds):
    assert rounds_for_grades(entries(names, [*gauntlet]), [*broken]) == rounds


@pytest.mark.parametrize(("seconds_a_round", "rounds"), [(0.1, 100), (10, 47), (200, 1)])
def test_gradescope_gets_as_many_rounds_as_fit(seconds_a_round, rounds):
    played = 0
    budget = GradescopeBudget(lambda: played * seconds_a_round)

    played = 1
    while (more := min(100, budget.affordable(played))) > played:
        played = more

    assert played == rounds


def test_identical_entries_share_their_luck_and_a_score_has_an_interval():
    work = {"a": "same", "b": "same", "c": "other"}
    settings = TournamentSettings(1, 100, "", 1, 60, 100, is_graded=True)
    plan = Plan(settings, tuple(Entry(name, name, work=work[name]) for name in work))
    games = [
        PlayedGame(pair, 1, (0, 1), 0, pair.index(min(pair)), "four")
        for pair in permutations(work, 2)
    ]

    results = tabulate(plan, {name: Check(name) for name in work}, games)

    assert results.scores == {"a": 0.75, "b": 0.75, "c": 0}
    assert [(row.score_low, row.score_high) for row in results.rows[:2]] == [
        (0.5101, 1),
        (0.15, 0.85),
    ]
    assert results.rows[0].note == "its grade is the mean score of 2 identical entries"


def test_names_change_no_grade(tmp_path):
    stub = "def choose(turn):\n    pass\n"
    files = {"ann.py": REMEMBERS, "bob.py": RANDOM, "cy.py": REMEMBERS, "dee.py": stub}
    write(tmp_path / "one", files)
    write(tmp_path / "two", {"abe.py": RANDOM, "yan.py": REMEMBERS, "zed.py": REMEMBERS})
    options = ["--points=100", "--move-ms=20000", "--confine=off", "--json"]

    one, two = (dropfour("tournament", name, *options, cwd=tmp_path) for name in ("one", "two"))

    rows = {row["name"]: row for run in (one, two) for row in json.loads(run.stdout)["standings"]}
    assert "broken entries do not count, so each pairing now has 100" in one.stderr
    assert "broken entries" not in two.stderr
    assert {rows[name]["games"] for name in rows.keys() - {"dee"}} == {200}
    grades = grades_in(tmp_path / "one-results") | grades_in(tmp_path / "two-results")
    assert grades["ann"] == grades["cy"] == grades["yan"] == grades["zed"]
    assert grades["abe"] == grades["bob"] == f"{rows['bob']['points'] / 2:.2f}"
    solver, games = Solver(table_mb=16), games_in(tmp_path / "two-results")
    openings = {tuple(game["moves"][: game["opening"]]) for game in games}
    assert len(openings) == 50
    assert {solver.score(Board.after(opening)) for opening in sorted(openings)[:5]} == {0}


def test_results_are_private_and_ungraded_games_give_no_grades(tmp_path):
    write(tmp_path / "c", {"ann.py": RANDOM, "bob.py": RANDOM})
    command = ["tournament", "c", "--move-ms=20000", "--confine=off", "--openings=empty"]

    dropfour(*command, cwd=tmp_path, umask=0)
    refused = dropfour(*command, "--points=10", cwd=tmp_path)
    dropfour(*command, "--points=10", "--games=2", "--restart", cwd=tmp_path, umask=0)

    assert "was not graded, and graded games are played on stricter terms" in refused.stderr
    private = [
        ".",
        "grades.csv",
        "standings.csv",
        "logs/ann.log",
        "journal.old.jsonl",
        "aliases.json",
    ]
    for name in private:
        assert stat.S_IMODE((tmp_path / "c-results" / name).stat().st_mode) & 0o77 == 0, name
