"""An entry is the same bot in every command."""

import json
from contextlib import closing

import pytest

from dropfour_bots.loading import load_bot
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_bots.submissions.versions import bot_version
from tests.bots.outside import ask
from tests.client.tournament.classes import games_in, write, zipped
from tests.support import dropfour, dropfour_here

pytestmark = pytest.mark.usefixtures("one_fork_server")

# Each entry always plays the last open column.
LAST = "def last(board):\n    return board.open_columns[-1]\n"
CHOOSE = "def choose(t):\n    return last(t.board)\n"
PACKAGE = {"mybot/__init__.py": "", "mybot/aid.py": LAST}
ENTRIES = {
    "bare.py": {"bare.py": "def agent(obs, config):\n    return 6 - obs.board[6::-1].index(0)\n"},
    "beside.py": {"beside.py": LAST + CHOOSE + "def act(obs, config):\n    return 0\n"},
    "assigned.py": {"assigned.py": LAST + "act = last\nchoose = lambda t: act(t.board)\n"},
    "guarded.py": {"guarded.py": "if True: from aid import last\n" + CHOOSE, "aid.py": LAST},
    "tried.py": {
        "tried.py": "try:\n    from inner import choose\nexcept ImportError:\n    act = None\n",
        "inner.py": LAST + CHOOSE,
    },
    "starred.py": {"starred.py": "from inner import *\nact = 0\n", "inner.py": LAST + CHOOSE},
    "mybot": PACKAGE | {"mybot/bot.py": "from mybot.aid import last\n" + CHOOSE},
    "mybot/relative.py": PACKAGE | {"mybot/relative.py": "from .aid import last\n" + CHOOSE},
    "mybot/mybot.py": PACKAGE | {"mybot/mybot.py": "from mybot.aid import last\n" + CHOOSE},
    "my bot 2": {
        "my bot 2/__init__.py": "from .aid import last\n" + CHOOSE,
        "my bot 2/aid.py": LAST,
    },
    "plain/bot.py": {"plain/bot.py": "from plain.aid import last\n" + CHOOSE, "plain/aid.py": LAST},
    "agents/deep/bot.py": {
        "agents/__init__.py": "",
        "agents/deep/__init__.py": "from .bot import choose\n",
        "agents/deep/bot.py": "from ..common import last\n" + CHOOSE,
        "agents/common.py": "from rules import last\n",
        "rules.py": LAST,
    },
    "project.zip": {
        "project.zip": zipped(
            {"p/src/bot.py": "from rules import *\n" + CHOOSE, "p/rules.py": LAST}
        )
    },
    "program": {
        "program": "#!/usr/bin/env python3\nimport sys\nfor line in sys.stdin:\n"
        "    print('move', next(c for c in '7654321' if line.split()[0].count(c) < 6))\n"
    },
}
PATIENT = "--move-ms=60000"


def test_each_loads_alone_and_plays_in_a_tournament(tmp_path, monkeypatch):
    paths, kinds = [], []
    for number, (entry, files) in enumerate(ENTRIES.items()):
        monkeypatch.chdir(write(tmp_path / str(number), files))
        with closing(load_bot(spec := inspect_spec(entry))) as bot:
            assert ask(bot, "777777") == 5, entry
        paths.append(f"{number}/{entry}")
        kinds.append(spec.kind)
    options = ["--gauntlet=random", "--games=2", "--openings=empty", "--parallel=1", "--out=r"]

    done = dropfour_here("tournament", *paths, *options, "--json", PATIENT, cwd=tmp_path)

    rows = [row for row in json.loads(done.stdout)["standings"] if row["name"] != "random"]
    assert [row for row in rows if (row["games"], row["forfeits"]) != (2, 0)] == []
    assert sorted(row["runs_as"] for row in rows) == sorted(kinds)
    first_moves = [g["moves"][0] for g in games_in(tmp_path / "r") if g["players"][1] == "random"]
    assert first_moves == [6] * len(ENTRIES)


@pytest.mark.parametrize("entry", ["bare.py", "mybot"])
def test_it_passes_its_check_and_plays_a_match_and_a_person(tmp_path, entry):
    write(tmp_path, ENTRIES[entry])

    checked = dropfour_here("check", entry, PATIENT, cwd=tmp_path)
    match = dropfour_here("match", entry, "random", "--games=2", "--json", PATIENT, cwd=tmp_path)
    # Its opponent is a `dropfour bot` process.
    played = dropfour("play", "--plain", f"--vs={entry}", input="1\n1\nquit\n", cwd=tmp_path)

    assert checked.returncode == 0, checked.stdout
    assert json.loads(match.stdout)["forfeits"] == [0, 0]
    assert "(O) plays 7." in played.stdout


def test_a_package_has_one_version_by_its_folder_and_its_file(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, ENTRIES["mybot"]))
    before = bot_version(inspect_spec("mybot"))

    assert bot_version(inspect_spec("mybot/bot.py")) == before
    write(tmp_path, {"mybot/aid.py": f"{LAST}\n# better"})
    assert bot_version(inspect_spec("mybot")) != before


def test_a_classs_file_cannot_import_from_outside_the_class(tmp_path):
    thief = "from ..solution import last\n" + CHOOSE
    write(tmp_path, {"solution.py": LAST, "class/ann.py": thief, "class/bob.py": LAST + CHOOSE})

    for entrants in (["class"], ["class/ann.py", "class/bob.py"]):
        done = dropfour_here("tournament", *entrants, "--parallel=1", "--json", cwd=tmp_path)

        assert json.loads(done.stdout)["standings"][-1]["note"].startswith("ann.py failed to load")
