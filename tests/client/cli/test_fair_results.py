"""What a grade must not depend on."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from tests.bots.outside import wait_for
from tests.client.tournament.classes import RANDOM, games_in, grades_in, write
from tests.support import DROPFOUR, dropfour_here

PATIENT = ["--move-ms=20000", "--parallel=1", "--json"]


def rows_of(done):
    return {row["name"]: row for row in json.loads(done.stdout)["standings"]}


def test_stubs_are_broken_and_give_nothing(tmp_path):
    files = {
        "raises.py": "def choose(turn):\n    raise NotImplementedError\n",
        "agent_stub.py": "def agent(obs, config):\n    pass\n",
        "loops.py": "import time\ndef choose(turn):\n    time.sleep(99)\n",
        "other.py": "def agent_function(env, agent):\n    return 0\n",
        "ann.py": RANDOM,
        "bob.py": RANDOM,
    }
    write(tmp_path / "c", files)
    options = ["--move-ms=200", "--start-seconds=4", "--json"]

    rows = rows_of(dropfour_here("tournament", "c", *options, cwd=tmp_path))

    assert {name: row["games"] for name, row in rows.items() if row["status"] != "broken"} == {
        "ann": 2,
        "bob": 2,
    }
    assert sum(row["points"] for row in rows.values()) == len(games_in(tmp_path / "c-results")) == 2
    assert (
        "never made a legal move: raises.py crashed: NotImplementedError" in rows["raises"]["note"]
    )
    assert "unknown here, and needs an --adapter" in rows["other"]["note"]


def test_a_clock_for_the_whole_game(tmp_path):
    source = """
import time
def choose(turn):
    time.sleep(0.4 if len(turn.board.moves) < 2 else 0)
    print(turn.move_ms, turn.bank_ms)
    return turn.board.open_columns[0]
"""
    write(tmp_path, {"slow.py": source})
    clock = ["--move-ms=0", "--bank-ms=20000", "--openings=empty"]

    done = dropfour_here("tournament", "slow.py", "random", *clock, "--json", cwd=tmp_path)

    assert "20,000 ms a game" in done.stderr
    assert rows_of(done)["slow"]["forfeits"] == 0
    log = (tmp_path / "tournament-results" / "logs" / "slow.log").read_text()
    _trial, first, second, *_ = (
        line.split() for line in log.splitlines() if line.startswith("    0 ")
    )
    assert int(second[1]) <= int(first[1]) - 200


@pytest.mark.parametrize(
    "command", ["check", "think", "match dumb", "train --games=2", "play --vs"]
)
def test_a_clock_needs_some_time(command):
    done = dropfour_here(*command.split(), "random", "--move-ms=0")

    assert "give the game's time with --bank-ms" in done.stderr


def test_like_kaggle(tmp_path):
    source = "import numpy\ndef agent(obs, c):\n    return numpy.int64(obs.board[:7].index(0))\n"
    write(tmp_path, {"a.py": source})

    played = dropfour_here("match", "a.py", "random", "--games=2", "--like-kaggle", cwd=tmp_path)
    checked = dropfour_here("check", "a.py", "--like-kaggle", cwd=tmp_path)

    assert "2,000 ms a move and a bank of 60,000 ms, the empty board" in played.stderr
    assert "warn  suits Kaggle   it returns a numpy.int64" in checked.stdout


def test_an_agent_is_shown_each_opening_off_the_clock(tmp_path):
    source = """
import time
def agent(obs, config):
    global ready
    if obs.step < 2:
        ready = time.sleep(1) or 7
    return obs.board[:ready].index(0)
"""
    write(tmp_path, {"a.py": source})

    done = dropfour_here(
        "match", "a.py", "random", "--games=2", "--move-ms=800", "--json", cwd=tmp_path
    )

    assert json.loads(done.stdout)["forfeits"] == [0, 0]


def test_a_machine_that_freezes_costs_no_game(tmp_path):
    source = """
import pathlib, time
def choose(turn):
    while turn.game != "warm-up" and not pathlib.Path("thawed").exists():
        pathlib.Path("thinking").touch()
        time.sleep(0.01)
    return turn.board.open_columns[0]
"""
    write(tmp_path, {"a.py": source})
    command = [*DROPFOUR, "match", "a.py", "random", "--games=1", "--move-ms=2000", "--json"]

    with subprocess.Popen(command, cwd=tmp_path, stdout=-1, stderr=-1, text=True) as match:
        wait_for((tmp_path / "thinking").exists)
        ours = [psutil.Process(match.pid), *psutil.Process(match.pid).children(recursive=True)]
        for number, pause in ((signal.SIGSTOP, 2.5), (signal.SIGCONT, 0)):
            for process in ours:
                process.send_signal(number)
            time.sleep(pause)  # The fault itself.
        (tmp_path / "thawed").touch()
        result, _ = match.communicate()

    assert (json.loads(result)["games"], json.loads(result)["forfeits"]) == (1, [0, 0])


@pytest.mark.parametrize("locale", ["C", "latin"])
def test_the_locale_changes_nothing(tmp_path, locale):
    reads = "assert open('é.txt').read() == '€'\nprint('€')\n"
    write(tmp_path / "c", {"Zoë 李/bot.py": reads + RANDOM, "Zoë 李/é.txt": "€", "ann.py": RANDOM})
    if locale == "latin":
        made = [shutil.which("localedef") or "false", "-ien_US", "-fISO-8859-1", tmp_path / locale]
        if subprocess.run(made, capture_output=True).returncode:
            pytest.skip("needs localedef and its sources")
    plain = {"LC_ALL": locale, "LOCPATH": str(tmp_path), "PYTHONCOERCECLOCALE": "0"}
    command = [*DROPFOUR, "tournament", "c", "--seed=1", *PATIENT]

    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, env=os.environ | plain | {"PYTHONUTF8": "0"}
    )

    assert rows_of(done)["Zoë 李"]["games"] == 2


def test_an_entry_too_slow_for_a_clock_that_nobody_chose_is_left_ungraded(tmp_path):
    slow = (
        "import time\ndef agent(obs, config):\n    return time.sleep(0.5) or obs.board.index(0)\n"
    )
    write(tmp_path / "c", {"slow.py": slow, "ann.py": RANDOM})
    command = ["tournament", "c", "--points=10", "--games=2", "--gauntlet=random", "--confine=off"]

    def slows_grade():
        return grades_in(tmp_path / "c-results")["slow"]

    left = dropfour_here(*command, "--openings=empty", cwd=tmp_path)
    assert slows_grade() == ""
    assert re.search(r"slow: It needed \d+ ms .* --like-kaggle --restart", left.stderr)

    dropfour_here(*command, "--openings=empty", "--move-ms=100", cwd=tmp_path)
    assert slows_grade() == "0.00"


@pytest.mark.parametrize("command", ["check", "match random"])
def test_an_endless_loop_is_soon_named_by_its_line(tmp_path, command):
    write(tmp_path, {"a.py": "import time\ndef choose(turn):\n    time.sleep(100)\n"})
    arguments = [*DROPFOUR, *command.split(), "a.py"]

    with subprocess.Popen(arguments, cwd=tmp_path, stdout=-1, stderr=-1, text=True) as running:
        said = next(line for line in running.stderr if line.startswith("Waiting"))
        running.terminate()

    assert said.endswith("for a.py to make its untimed first move; it is at a.py, line 3\n")
