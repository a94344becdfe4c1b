import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import SpecError
from dropfour_bots.submissions.inspector import inspect_spec
from tests.bots.outside import EATS_MEMORY, PRINTS, Log, ask, end_game, forfeit, is_gone, write

STUCK = """
    import subprocess, sys, time
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
    print(child.pid)
    def choose(turn):
        if turn.board.moves == (0,):
            time.sleep(100)
        return 3
"""
TICKS = """
    import threading, time
    def tick():
        for _ in range(5000):
            with open("ticks", "a") as file:
                file.write(".")
            time.sleep(0.01)
    threading.Thread(target=tick, daemon=True).start()
    def choose(turn):
        time.sleep(0.2)
        return 3
"""
PROGRAM = "import sys\nfor line in sys.stdin:\n    print('move 4', flush=True)\n"


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def load(log):
    with ExitStack() as bots:

        def load(source=None, spec="bot.py", **limits):
            if source is not None:
                write(Path("bot.py"), source)
            bot = load_bot(inspect_spec(spec), log=log.append, limits=Limits(**limits))
            return bots.enter_context(closing(bot))

        yield load


def test_a_stuck_bot_is_ended_with_its_child_and_plays_the_next_game(load, log):
    bot = load(STUCK)
    assert ask(bot) == 3
    child = psutil.Process(int(log[0]))

    assert forfeit(bot, "1", move_ms=100)[0] == "timeout"

    assert is_gone(child)
    end_game(bot)
    assert ask(bot) == 3


def test_memory_is_capped(load):
    assert "went over its 200 MB of memory" in forfeit(load(EATS_MEMORY, memory_mb=200))[1]


def test_prints_are_not_answers(load, log):
    assert ask(load(PRINTS)) == 6
    assert "has printed 64 KB" in "".join(log)


def test_a_bot_runs_only_while_it_is_asked(load):
    bot = load(TICKS, shares_cores=True)
    ask(bot)
    time.sleep(0.1)
    before = Path("ticks").stat().st_size

    time.sleep(0.3)

    assert Path("ticks").stat().st_size == before
    ask(bot)
    assert Path("ticks").stat().st_size > before


def test_programs_are_exe_and_bat_files(load, tmp_path):
    script = write(tmp_path / "entry" / "engine.txt", PROGRAM)
    write(tmp_path / "entry" / "run.bat", f'@"{sys.executable}" engine.txt\n')

    assert ask(load(spec=str(tmp_path / "entry"))) == 3
    assert ask(load(spec=f"exec:'{sys.executable}' {script}")) == 3
    with pytest.raises(SpecError, match=r"is not an \.exe or a \.bat"):
        load(spec=f"exec:{script}")


def test_auto_withholds_variables_though_it_cannot_confine(load, log, monkeypatch):
    monkeypatch.setenv("GRADEBOOK_KEY", "secret")
    source = "import os\ndef choose(turn):\n    return int('GRADEBOOK_KEY' in os.environ)"

    assert ask(load(source, confine="auto")) == 0
