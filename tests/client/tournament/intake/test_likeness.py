"""Entries that import our players, and entries that are the same work."""

import pytest

from dropfour_bots.submissions.course import Course
from dropfour_client.tournament.intake.found import noting_copies
from tests.client.tournament.classes import RANDOM
from tests.client.tournament.grading.downloads import HELPED, HELPER


@pytest.mark.parametrize(
    ("code", "notes"),
    [
        ("from dropfour_bots import (\n  Bot,\n  Solver,\n)", ["Dropfour's solver"]),
        ("import dropfour_bots as d\nd.Solver()", ["Dropfour's solver"]),
        (
            "import dropfour\ndropfour.play('perfect', me)",
            ["Dropfour's matches or environments, which can run its bots"],
        ),
        ("__import__('dropfour_bots.solver')", ["Dropfour's solver"]),
        ("def f():\n from dropfour_bots.players.mcts import X", ["Dropfour's built-in bots"]),
        ("from dropfour_bots import Bot  # no Solver\nclass Solver: players = 2", []),
    ],
)
def test_an_entry_that_imports_our_players_is_noted(read, code, notes):
    sparring = "from dropfour_bots import Solver"
    files = {"ann/bot.py": HELPED, "ann/helper.py": code, "ann/spar.py": sparring, "bob.py": RANDOM}

    assert read(files)["ann"].notes == tuple(f"it imports {what}" for what in notes)


@pytest.mark.parametrize(
    ("copy", "is_same"),
    [
        ("# By Bob, with Ann\n\n" + RANDOM.replace(":\n", ":  # Any column.\n\n"), True),
        ("\ufeff" + RANDOM.replace("\n", "\r\n").replace("    ", "\t"), True),
        (RANDOM + "'# No comment'\n", False),
        (RANDOM + "\\ # A syntax error\n", False),
        ("# coding: none\n" + RANDOM, False),
        (RANDOM + "#" * 500_000, False),
    ],
    ids=["comments", "layout", "string", "broken", "coding", "long"],
)
def test_comments_and_layout_do_not_make_other_work(read, copy, is_same):
    found = read({"ann.py": RANDOM, "bob/mine.py": copy})

    assert (found["ann"].entry.work == found["bob"].entry.work) == is_same


def test_a_scripts_first_line_is_part_of_its_work(read):
    script = "print('move 1')\n"
    lines = {"ann": "#!/usr/bin/env python3\n", "bob": "#!/bin/false\n"}
    files = {f"{name}/bot.py": line + script for name, line in lines.items()}
    found = read(files, course=Course(run="./bot.py"))

    assert found["ann"].entry.work != found["bob"].entry.work


def test_entries_with_identical_files_are_noted(read):
    found = read(
        {
            "ann.py": RANDOM,
            "bob/mine.py": RANDOM.replace("\n", "\r\n"),
            "bob/essay.pdf": "%PDF",
            "cy/bot.py": HELPED,
            "cy/helper.py": HELPER,
            "dee/bot.py": HELPED,
            "dee/helper.py": "pick = min",
        }
    )

    assert {one.entry.name: one.notes for one in noting_copies(found.values()) if one.notes} == {
        "ann": ("its files are identical to those of bob",),
        "bob": ("its files are identical to those of ann",),
    }
