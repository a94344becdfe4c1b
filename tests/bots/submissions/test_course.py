"""Laying a course's adapter and files into an entry."""

import json

import pytest

from dropfour_bots.submissions.course import Course, CourseError
from dropfour_bots.submissions.items import Unusable
from tests.client.tournament.classes import RANDOM, write

ADAPTER = "import numpy\nfrom Player import AI\nfrom kit.board import Board\n" + RANDOM
PLAYER = "class AI:\n    depth = 4\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": PLAYER}]})


@pytest.fixture
def lay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course = {"kit/__init__.py": "", "kit/board.py": "Board = 'course'", "book.txt": "course"}
    write(tmp_path / "course", course)

    def lay(files, spec="entry", adapter=ADAPTER, include="course"):
        write(tmp_path, {"adapter.py": adapter})
        write(tmp_path / "entry", files)
        return Course.read(tmp_path / "adapter.py", [tmp_path / include]).spec(spec)

    return lay


@pytest.mark.parametrize(
    "files",
    [
        {"Player.py": PLAYER, "gui.py": ""},
        {"hw3/src/Player.py": PLAYER, "README.md": ""},
        {"player.py": PLAYER, "gui.py": ""},
        {"Player.ipynb": NOTEBOOK},
        {"my_ai.py": PLAYER},
        {"my_ai.py": f"from kit import BaseBot\n{PLAYER}class Mine(BaseBot): ...\n"},
        {"Player-1.py": "class AI: pass", "Player-2.py": PLAYER, "gui.py": ""},
        {"old/Player.py": "class AI: pass", "hw3/src/Player.py": PLAYER},
        {"Player.py": PLAYER, "old/Player.py": "class AI: pass", "example.py": RANDOM},
        {"Player.py": PLAYER, "adapter.py": "mine = 1"},
    ],
)
def test_the_adapter_finds_the_students_module(lay, files):
    spec = lay(files)

    assert spec.file.read_text() == ADAPTER
    assert PLAYER in (spec.folder / "Player.py").read_text()
    assert (spec.folder / "kit" / "board.py").exists()


def test_the_students_own_copy_wins(lay):
    spec = lay({"Player.py": PLAYER, "kit/board.py": "mine = 1", "book.txt": "mine"})

    assert (spec.folder / "kit" / "board.py").read_text() == "mine = 1"
    assert (spec.folder / "book.txt").read_text() == "mine"


def test_a_package_is_included_under_its_name(lay):
    assert (lay({"Player.py": PLAYER}, include="course/kit").folder / "kit" / "board.py").exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": PLAYER, "b.py": PLAYER + "x = 1"}, "no Player.py.* of its own"),
        ({"Player.py": "class AI: pass"}, "no Player.py.* of its own"),
        ({"essay.pdf": ""}, "only essay.pdf"),
        ({"a/Player.py": PLAYER, "b/Player.py": PLAYER + "x = 1"}, "several files may be"),
    ],
)
def test_the_courses_starter_never_plays_for_a_student(lay, tmp_path, files, cause):
    write(tmp_path / "course", {"Player.py": "class AI: pass"})

    with pytest.raises(Unusable, match=cause):
        lay(files)


@pytest.mark.parametrize("spec", ["entry", "entry/bot.py", "minimax:depth=2"])
def test_a_bot_in_its_own_right_needs_no_adapter(lay, spec):
    assert not lay({"bot.py": RANDOM}, spec).adapted


@pytest.mark.parametrize(
    ("adapter", "cause"), [("def choose(", "syntax error"), ("import Player", "holds no bot")]
)
def test_a_bad_adapter_is_the_teachers_fault(lay, adapter, cause):
    with pytest.raises(CourseError, match=f"the adapter .*{cause}"):
        lay({"Player.py": PLAYER}, adapter=adapter)
