"""In a class's folder, each bot has the helpers that it uses and nothing of a rival's."""

from collections import Counter
from pathlib import Path

import pytest

from dropfour_bots.submissions import dependencies, items
from dropfour_bots.submissions.course import Course
from tests.client.tournament.classes import RANDOM, write, zipped
from tests.client.tournament.grading.downloads import bot

CLEVER = "def clever(obs, config):\n    return 3\n"
CLASS = {
    "thief.py": (
        "import bob, bob_search, dee, eve.bot, shared\n"
        f"['bob.npy', 'cy.zip', 'eve/bot.py', 'fay']\n{RANDOM}"
    ),
    "bob.py": f"import bob_search, shared\nopen('bob.npy')\n{RANDOM}",
    "bob_search.py": CLEVER,
    "bob.npy": "",
    "cy.zip": zipped({"bot.py": bot(3)}),
    "dee.py": CLEVER,
    "eve/bot.py": bot(5),
    "fay": "#!/bin/sh\n",
    "shared.py": "import bob\nopen('shared.txt')\ndef columns(obs, config): ...\n",
    "shared.txt": "",
}


def bundled(read):
    return {name: sorted(files) for name, files in read.files.items()}


@pytest.mark.parametrize("arguments", [[], ["class/" + name.split("/")[0] for name in CLASS]])
def test_a_loose_file_has_shared_helpers_and_nothing_of_a_rivals(read, arguments):
    read(CLASS, *arguments, is_graded=bool(arguments))

    assert bundled(read) == {
        "thief": ["shared.py", "shared.txt", "thief.py"],
        "bob": ["bob.npy", "bob.py", "bob_search.py", "shared.py", "shared.txt"],
        "cy": ["bot.py"],
        "dee": ["dee.py"],
        "eve": ["bot.py"],
        "fay": ["fay"],
    }


def test_an_authors_files_named_one_by_one_may_use_each_other(read):
    read({"v1.py": RANDOM, "v2.py": "from v1 import choose"}, "class/v1.py", "class/v2.py")

    assert bundled(read) == {"v1": ["v1.py"], "v2": ["v1.py", "v2.py"]}


def test_a_rival_in_a_courses_own_interface_is_out_of_reach_too(read, tmp_path):
    write(tmp_path, {"adapter.py": "import player\n" + RANDOM})
    files = {"ann.py": "from bob import pick", "bob.py": "pick = min", "cy.py": "pick = max"}

    read(files, course=Course.read(Path("adapter.py"), []))

    assert bundled(read) == {name[:-3]: ["adapter.py", name, "player.py"] for name in files}


@pytest.mark.parametrize("folder", ["class", "hw-submissions"])
def test_a_link_out_of_a_students_folder_leads_nowhere(read, tmp_path, folder):
    write(tmp_path / folder, {"hw-ann/bot.py": RANDOM, "hw-bob/bot.py": bot(2)})
    (tmp_path / folder / "hw-ann" / "stolen.txt").symlink_to("../hw-bob/bot.py")
    (tmp_path / folder / "hw-ann" / "own.txt").symlink_to("bot.py")

    read({}, folder=folder)

    assert list(bundled(read).values()) == [["bot.py", "own.txt"], ["bot.py"]]


@pytest.mark.parametrize("one_by_one", [False, True])
def test_twice_the_loose_files_are_at_most_twice_the_work(read, monkeypatch, one_by_one):
    calls = Counter()

    def count(owner, name):
        def counted(*arguments, real=getattr(owner, name)):  # noqa: B008
            calls[name] += 1
            return real(*arguments)

        monkeypatch.setattr(owner, name, counted)

    def work(students):
        files = {f"s{n}.py": f"import s{n}_aid\n{bot(n)}" for n in range(students)}
        files |= {f"s{n}_aid.py": "" for n in range(students)}
        named = [f"c{students}/{name}" for name in files if one_by_one]
        calls.clear()
        assert len(read(files, *named, folder=f"c{students}")) == students
        return calls.copy()

    count(items.File, "read")
    count(items, "on_disk")
    count(dependencies.Mentions, "includes")
    few, many = work(10), work(20)

    assert len(few) == 3
    assert all(many[name] <= 2 * few[name] for name in few)
