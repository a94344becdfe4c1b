"""Courses' own interfaces, through the adapters in examples/."""

import json
import shutil

import pytest

from tests.client.tournament.classes import write
from tests.support import ROOT, dropfour_here

COURSES = ROOT / "tests" / "client" / "tournament" / "courses"
ADAPTERS = ROOT / "examples" / "adapters"
PATIENT = ["--move-ms=20000", "--parallel=1", "--json"]
ARRAY = f"--adapter={ADAPTERS / 'array_board.py'}"


@pytest.fixture
def arrays(tmp_path):
    return shutil.copytree(COURSES / "array-class" / "submissions", tmp_path / "c")


def test_a_class_plays_and_each_students_fault_is_their_own(arrays):
    good = (arrays / "student_one" / "Player.py").read_text()
    files = {
        "raises/Player.py": good.replace("free = ", "free = 1 / 0 or "),
        "renamed/Player.py": good.replace("AIPlayer", "MyPlayer"),
    }

    done = dropfour_here("tournament", write(arrays, files), ARRAY, *PATIENT, cwd=arrays.parent)

    rows = {row["name"]: row for row in json.loads(done.stdout)["standings"]}
    assert [(rows[name]["games"], rows[name]["forfeits"]) for name in sorted(rows)[2:]] == [
        (2, 0)
    ] * 2
    assert "Player.py crashed: ZeroDivisionError" in rows["raises"]["note"]
    assert "cannot import name 'AIPlayer'" in rows["renamed"]["note"]


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("import numpy as np", "import numpy as np; np.zero", "no attribute 'zero'"),
        ("rows = [", "assert len(turn.board.moves) < 6; rows = [", "AssertionError"),
        ("from Player", "import Players, other\nfrom Playr", "fits no entry"),
    ],
)
def test_a_fault_in_the_adapter_zeroes_nobody(arrays, right, wrong, cause):
    adapter = (ADAPTERS / "array_board.py").read_text().replace(right, wrong)
    folder = write(arrays.parent, {"a.py": adapter})

    done = dropfour_here("tournament", "c", "--adapter=a.py", "--games=6", *PATIENT, cwd=folder)

    assert done.returncode == 1
    assert "nobody is graded" in done.stderr
    assert cause in done.stderr
    assert not (folder / "c-results" / "standings.csv").exists()


def test_a_forgotten_include_zeroes_nobody(tmp_path):
    adapter = f"--adapter={ADAPTERS / 'board_class.py'}"

    done = dropfour_here(
        "tournament", COURSES / "shared-package" / "submissions", adapter, cwd=tmp_path
    )

    assert "nobody is graded" in done.stderr
    assert "No module named 'connectfour'" in done.stderr


def test_students_test_as_they_will_be_graded():
    course = COURSES / "shared-package"
    options = [f"--adapter={ADAPTERS / 'board_class.py'}", "--include=course", "--move-ms=20000"]
    one, two = "submissions/student_one", "submissions/student_two/agent_student.py"

    checked = dropfour_here("check", two, *options, cwd=course)
    played = dropfour_here("match", one, two, "--games=2", "--json", *options, cwd=course)

    assert checked.returncode == 0, checked.stdout
    assert json.loads(played.stdout)["forfeits"] == [0, 0]


def test_a_player_is_read_when_its_time_is_up(tmp_path):
    player = "def play(board, move):\n    while True:\n        move[0] = board[5].index(1)\n"
    write(tmp_path, {"player.py": player})
    options = [f"--adapter={ADAPTERS / 'read_at_deadline.py'}", "--move-ms=300", "--bank-ms=9000"]

    done = dropfour_here("think", "player.py", "56", *options, "--json", cwd=tmp_path)

    assert json.loads(done.stdout)["column"] == 4
