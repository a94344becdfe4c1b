"""Reading the course file, and refusing its mistakes by key and line."""

import codecs

import pytest

from tests.client.tournament.classes import RANDOM, write
from tests.support import dropfour_here

PART = '[[part]]\nname = "A"\nopponent = "random"\nweight = 1\n'


@pytest.fixture
def preview(tmp_path):
    write(tmp_path, {"class/ann.py": RANDOM, "class/bob.py": RANDOM})

    def preview(course, *flags):
        write(tmp_path, {"course/course.toml": course})
        arguments = ["tournament", "class", "--course=course/course.toml", "--dry-run", *flags]
        return dropfour_here(*arguments, cwd=tmp_path)

    return preview


@pytest.mark.parametrize(
    ("course", "error"),
    [
        (
            "points = 20\nmove_sm = 5\n",
            "line 2: move_sm: there is no such key; did you mean move_ms?",
        ),
        ('\nmove_ms = "fast"\n', "line 2: move_ms: it must be a whole number"),
        ("points = -1\n", "line 1: points: -1.0 is not in the range"),
        ('due = "Friday"\n', "line 1: due: 'Friday' is not a time"),
        ("points = 20\npoints = 30\n", "line 2: cannot read `points = 30`"),
        ("points = 20\nmain = “bot.py”\n", "line 2: cannot read"),
        (PART + "pass_at = 90\n", "line 5: pass_at: it must be above 0 and at most 1"),
        (PART + "pas_at = 0.9\n", "line 5: pas_at: there is no such key; did you mean pass_at?"),
        (PART + "move_ms = 9\n", "line 5: move_ms: it is for the whole course"),
        (PART + "round_robin = true\n", "line 5: round_robin: give a part just one of"),
        (PART + "pass_at = 0.9\nfull_at = 1\n", "line 6: full_at: a part with pass_at is all or"),
        (PART + PART, "line 6: name: an earlier part has the same name"),
        (PART.replace("weight = 1\n", ""), "line 1: weight: this part has none"),
        (PART.replace("= 1", "= 0"), "line 4: weight: every part's is 0"),
        (PART.replace("random", "staff/x.py"), "line 3: opponent: there is no course/staff/x.py"),
        (PART.replace("random", "minimax:dept=2"), "line 3: opponent: minimax has no option"),
        (PART.replace("[[part]]", "[part]"), "line 1: part: begin each part with"),
    ],
)
def test_a_mistake_is_refused_with_its_key_and_line(preview, course, error):
    done = preview(course)

    assert done.returncode != 0
    assert f"course.toml, {error}" in done.stderr


def test_a_misspelt_opponent_has_its_near_miss_named(preview):
    assert "random" in preview(PART.replace("random", "randon")).stderr.partition("line 3")[2]


def test_a_file_saved_by_notepad_reads_like_a_clean_one(preview):
    saved = codecs.BOM_UTF8 + ("move_ms = 250\n" + PART).replace("\n", "\r\n").encode()

    assert preview(saved).stdout == preview("move_ms = 250\n" + PART).stdout


def test_the_command_line_wins_and_paths_start_from_the_file(preview, tmp_path):
    write(tmp_path, {"course/staff/solution.py": RANDOM})
    course = "move_ms = 250\nseed = 7\n" + PART.replace("random", "staff/solution.py")

    said = preview(course, "--move-ms=40", "--parallel=1").stdout

    assert "Rubric of 1 part for 2 entrants: 40 ms a move, balanced 6-ply openings, seed 7" in said
    assert "100%  A: in proportion up to 100%, in 200 games against solution" in said
    assert "Estimate: 400 games, 1 at once; up to about 7 min\nThat is a ceiling, reached" in said


def test_the_file_that_new_writes_is_a_whole_rubric(preview, tmp_path):
    dropfour_here("new", "--course", cwd=tmp_path)

    assert "Rubric of 4 parts" in preview((tmp_path / "course.toml").read_text()).stdout
