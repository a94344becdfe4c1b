import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from dropfour_client import cli
from tests.client.tournament.classes import RANDOM, notebook, tarred, write, zipped
from tests.client.tournament.grading.downloads import (
    CANVAS,
    GRADESCOPE,
    HELPER,
    bot,
    gradebook,
    to_canvas,
)
from tests.support import ROOT, dropfour

PATIENT = ["--move-ms=20000", "--parallel=1", "--seed=1", "--games=2"]
PICKS = "def choose(turn): return pick(turn.board.open_columns)\n"
ENGINE = "while read moves rest; do echo move $(( ${#moves} / 2 % 7 + 1 )); done\n"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_canvas_download_becomes_grades_and_a_report_that_names_nobody(tmp_path):
    leak = {"fivestudent_1005_50007_bot.py": "raise OSError('fivestudent 1005')\n" + RANDOM}
    teams = "ID,Team\n1001,Team Red\n1002,Team Yellow\n"
    files = {"all.zip": zipped(CANVAS | leak), "book.csv": gradebook(*[""] * 9), "teams.csv": teams}
    write(tmp_path, files)
    command = ["tournament", "all.zip", "--roster=book.csv", "--aliases=teams.csv", *PATIENT]
    results = tmp_path / "all-results"

    preview = dropfour(*command, "--dry-run", cwd=tmp_path)
    assert "twostudent: bot.py; handed in late" in preview.stdout
    assert "  Seven, Student: only a text entry was handed in" in preview.stdout
    assert not results.exists()
    done = dropfour(*command, cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    rows = {row["name"]: row for row in rows_of(results / "standings.csv")}
    working = [f"{word}student" for word in ("one", "two", "three", "four", "six")]
    assert {(rows[name]["games"], rows[name]["forfeits"]) for name in working} == {("8", "0")}
    grades = [f"{20 * float(rows[name]['points']) / 8:.2f}" for name in working]
    expected = to_canvas(*grades[:4], "0.00", grades[4])
    assert (results / "grades.csv").read_text() == expected
    assert rows["twostudent"]["note"] == "handed in late; shown as Team Yellow"
    assert rows["Nine, Student"]["note"].startswith("nothing was handed in")
    assert (rows["Nine, Student"]["status"], rows["fivestudent"]["status"]) == ("missing", "broken")
    assert (results / "feedback" / "Nine Student.html").exists()
    report = (results / "report.html").read_text()
    assert "Team Red" in report
    for name in ("report.html", "crosstable.csv", "games.jsonl"):
        text = (results / name).read_text()
        assert not [w for w in (*rows, "_100", "all.zip", "book.csv", "OSError") if w in text]

    dropfour(*command, cwd=tmp_path)
    assert (results / "report.html").read_text() == report


def test_with_no_flag_only_certain_grades_are_written_and_the_report_names_nobody(tmp_path):
    late_import = (
        "def choose(turn):\n    if len(str(turn.board)) > 5: import absent_too\n"
        "    return turn.board.open_columns[0]\n"
    )
    files = {
        "class/onestudent_1001_50001_bot.py": bot(1),
        "class/twostudent_1002_50002_bot.py": "def choose(turn)",
        "class/threestudent_1003_50003_bot.py": "import absent_package\n" + RANDOM,
        "class/fourstudent_1004_50004_bot.py": late_import,
        "book.csv": gradebook(*[""] * 5),
    }
    write(tmp_path, files)
    command = ["tournament", "class", "--openings=empty", *PATIENT]
    results = tmp_path / "class-results"

    done = dropfour(*command, "--roster=book.csv", cwd=tmp_path)

    assert (results / "grades.csv").read_text() == to_canvas("20.00", "0.00")
    left = (results / "ungraded.txt").read_text()
    assert left in done.stderr
    assert [line.split(",")[0] for line in left.splitlines() if line[:1] == " "] == [
        "  Three",
        "  Four",
        "  Five",
    ]
    assert len(rows_of(results / "crosstable.csv")) == 4
    for name in ("report.html", "crosstable.csv", "games.jsonl"):
        text = (results / name).read_text()
        assert not re.findall(r"\wstudent|, Student|absent_|SyntaxError|book\.csv", text)

    dropfour(*command, "--roster=book.csv", "--aliases=off", "--missing=zero", cwd=tmp_path)
    assert (results / "grades.csv").read_text() == to_canvas("20.00", "0.00", None, None, "0.00")
    assert "onestudent" in (results / "report.html").read_text()

    dropfour(*command, "--update", cwd=tmp_path)
    grades = {row["id"]: row["grade"] for row in rows_of(results / "grades.csv")}
    assert grades == {"1001": "100.00", "1002": "0.00", "1003": "", "1004": ""}


@pytest.mark.parametrize("command", ["tournament dumb random", "event show 1"])
@pytest.mark.parametrize("flag", ["--grade-column=Bot", "--missing=zero", "--overwrite"])
def test_a_flag_about_the_roster_needs_one(command, flag, tmp_path, monkeypatch):
    # With the check missing, this stops the command before it connects.
    monkeypatch.setattr("dropfour_client.cli.event.connected", None)

    result = CliRunner().invoke(cli.dropfour, [*command.split(), f"--out={tmp_path}", flag])

    assert (result.exit_code, "add --roster" in result.stderr) == (2, True)


def test_with_no_roster_each_member_of_a_group_has_a_grade(tmp_path):
    write(tmp_path / "class", GRADESCOPE)

    dropfour("tournament", "class", "--points=10", *PATIENT, cwd=tmp_path)

    rows = {row["name"]: row for row in rows_of(tmp_path / "class-results" / "grades.csv")}
    assert {name: row["id"] for name, row in rows.items()} == {
        "Student One": "000001",
        "Student Two": "000002",
        "Student Three": "000003",
        "Student Four": "000004",
    }
    one, two, three = (float(rows[f"Student {n}"]["grade"]) for n in ("One", "Two", "Three"))
    assert (one + two, two) == (10, three)


def test_packages_tarballs_notebooks_and_windows_scripts_play(tmp_path):
    files = {
        "one/__init__.py": "from .helper import pick\n" + PICKS,
        "one/helper.py": HELPER,
        "two/mybot/__init__.py": "",
        "two/mybot/bot.py": "from mybot.helper import pick\n" + PICKS,
        "two/mybot/helper.py": HELPER,
        "three/mybot/__init__.py": "",
        "three/mybot/bot.py": "from .helper import pick\n" + PICKS,
        "three/mybot/helper.py": HELPER,
        "four.tar.gz": tarred(
            {"main.py": "N = int(open('n').read())\ndef agent(obs, c): return N", "n": "3"}
        ),
        "five.ipynb": notebook("!pip install x", HELPER, "train()", PICKS),
        "six/run": b"\xef\xbb\xbf#!/bin/sh\r\nexec sh engine.sh\r\n",
        "six/engine.sh": ENGINE.replace("\n", "\r\n"),
    }
    write(tmp_path / "class", files)

    done = dropfour("tournament", "class", "--gauntlet=random", "--json", *PATIENT, cwd=tmp_path)

    rows = [row for row in json.loads(done.stdout)["standings"] if row["name"] != "random"]
    assert [(row["status"], row["games"]) for row in rows] == [("ok", 2)] * 6
    assert not [row["note"] for row in rows if "crashed" in row["note"]]
    for spec in ("class/four.tar.gz", "class/five.ipynb"):
        assert dropfour("think", spec, cwd=tmp_path).returncode == 0


def test_the_example_autograder_grades_one_submission(tmp_path):
    solution = (ROOT / "examples" / "course" / "staff" / "solution.py").read_text()
    write(tmp_path / "submission", {"bot.py": solution, "old_bot.py": bot(0), "write-up.pdf": ""})
    source = shutil.copytree(ROOT / "examples" / "gradescope", tmp_path / "source")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    subprocess.run(
        source / "run_autograder",
        env=os.environ | {"AUTOGRADER": str(tmp_path), "PATH": path},
        check=True,
        timeout=240,
    )

    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert "bot.py plays, and not old_bot.py" in results["output"]
    assert [test["max_score"] for test in results["tests"]] == [10, 10]
    assert (
        0 < results["score"] == pytest.approx(sum(t["score"] for t in results["tests"]), abs=0.02)
    )
    assert results["leaderboard"][0]["value"] == pytest.approx(5 * results["score"], abs=0.1)


def test_a_broken_submission_scores_0_and_a_broken_opponent_scores_nobody(tmp_path):
    write(tmp_path, {"bad/essay.pdf": "", "good/bot.py": RANDOM, "staff.py": "import no_such"})
    flags = ["--gradescope=results.json", *PATIENT]

    done = dropfour("tournament", "good", "--gauntlet=staff.py", *flags, cwd=tmp_path)
    assert "no grades were written, since the opponent staff is broken" in done.stderr
    assert not (tmp_path / "results.json").exists()

    done = dropfour("tournament", "bad", "--gauntlet=random", *flags, cwd=tmp_path)
    results = json.loads((tmp_path / "results.json").read_text())
    assert (done.returncode, results["score"]) == (0, 0)
    assert "it holds no bot, only essay.pdf" in results["output"]


@pytest.mark.parametrize("command", ["tournament dumb random", "event show 1"])
def test_points_that_are_no_number_are_refused(command, tmp_path):
    arguments = [*command.split(), f"--out={tmp_path}", "--points=nan"]
    # With the check missing, this stops the command before it plays or connects.
    arguments.append("--roster=.")

    assert "'--points': it must be a number" in CliRunner().invoke(cli.dropfour, arguments).stderr
