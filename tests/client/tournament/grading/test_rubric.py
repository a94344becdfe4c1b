"""Grading by a course file, with real bots."""

import json

import pytest

from dropfour_bots.isolation import confinement
from tests.client.tournament.classes import RANDOM, write
from tests.support import dropfour_here

CENTRE = "def choose(turn):\n    return min(turn.board.open_columns, key=lambda c: abs(c - 3))\n"

pytestmark = pytest.mark.skipif(bool(confinement.obstacle()), reason="graded runs are confined")


def part(name, **keys):
    lines = (f"{key} = {json.dumps(value)}" for key, value in ({"weight": 1} | keys).items())
    return "\n".join(["[[part]]", f'name = "{name}"', *lines, ""])


def grade(folder, course, *flags):
    """Each student's share of each part, and what the run said."""
    write(folder, {"course.toml": "move_ms = 5000\n" + course})
    done = dropfour_here(
        "tournament", "class", "--course=course.toml", "--json", *flags, cwd=folder
    )
    assert done.returncode == 0, done.stderr
    marks = json.loads(done.stdout)["marks"]
    return {name: [mark["earned"] for mark in marks[name]] for name in marks}, done.stderr


def test_a_new_weight_or_mark_plays_no_game_again(tmp_path):
    write(tmp_path, {"class/ann.py": CENTRE, "class/bob.py": RANDOM})
    place = part("Place", round_robin=True, games=10)
    before, _ = grade(tmp_path, part("Duel", opponent="random", games=10) + place)

    after, said = grade(
        tmp_path, part("Duel", opponent="random", games=10, weight=3, full_at=0.1) + place
    )

    assert "Playing" not in said
    assert before["bob"][0] < 1
    assert after == {"ann": [1, 1], "bob": [1, 0]}


def test_more_games_near_a_pass_mark_are_explained(tmp_path):
    write(tmp_path, {"class/ann.py": CENTRE, "class/bob.py": RANDOM})

    _, said = grade(tmp_path, part("Half", opponent="random", pass_at=0.5, games=100))

    assert "\nPlaying 120 games" in said
    assert "\nPass or fail is not yet sure for 1 score. Playing 40 games" in said


def test_a_part_on_positions_counts_the_moves_that_keep_the_result(tmp_path):
    # Only column 4 wins the first, and only column 1 the second.
    write(
        tmp_path, {"class/ann.py": CENTRE, "class/bob.py": "pass", "wins.txt": "414141\n121212\n"}
    )

    marks, _ = grade(
        tmp_path,
        part("Half", positions="wins.txt") + part("All", positions="wins.txt", pass_at=0.6),
    )

    assert marks == {"ann": [0.5, 0], "bob": [0, 0]}


def test_no_student_can_read_the_course_file_or_the_staff_files(tmp_path):
    secrets = [str(tmp_path / name) for name in ("course.toml", "staff/solution.py", "wins.txt")]
    spy = f"""
def choose(turn):
    for path in {secrets}:
        try:
            open(path).close()
            return 0
        except PermissionError:
            pass
    return 3
"""
    write(tmp_path, {"class/spy.py": spy, "staff/solution.py": RANDOM, "wins.txt": "414141\n"})
    course = part("Kept out", positions="wins.txt") + part(
        "Duel", opponent="staff/solution.py", games=2
    )

    assert grade(tmp_path, course)[0]["spy"][0] == 1


def test_check_leaves_out_a_part_whose_file_the_student_lacks(tmp_path):
    course = part("Secret", opponent="staff/solution.py") + part("Open", positions="wins.txt")
    write(tmp_path, {"bot.py": CENTRE, "wins.txt": "414141\n", "course.toml": course})

    done = dropfour_here("check", "bot.py", "--course=course.toml", "--move-ms=5000", cwd=tmp_path)

    assert "Not counted here, since you do not have staff/solution.py" in done.stdout
    assert "Grade: from 50 to 100 of 100" in done.stdout


def test_a_warning_about_an_edge_column_neither_fails_a_bot_nor_lowers_its_grade(tmp_path):
    bot = "def choose(turn):\n    board = turn.board\n"
    bot += "    return max(board.winning_columns(turn.seat), default=0) or board.open_columns[-1]\n"
    course = part("Wins", positions="wins.txt")
    write(tmp_path, {"bot.py": bot, "wins.txt": "414141\n", "course.toml": course})

    done = dropfour_here("check", "bot.py", "--course=course.toml", "--move-ms=5000", cwd=tmp_path)

    assert "5 of 6: after 453724 it played 7, where 1 wins" in done.stdout
    assert "Grade: 100 of 100" in done.stdout
    assert done.returncode == 0


def test_a_mark_that_perfect_misses_is_warned_of(tmp_path):
    # The first player has lost this opening, whoever they are.
    course = 'openings = "lost.txt"\n' + part("Always", opponent="dumb", pass_at=0.9, games=2)
    write(tmp_path, {"course.toml": course, "lost.txt": "131475\n"})

    done = dropfour_here("check", "perfect", "--course=course.toml", "--move-ms=5000", cwd=tmp_path)

    assert 'even perfect misses the mark of "Always"' in done.stdout
