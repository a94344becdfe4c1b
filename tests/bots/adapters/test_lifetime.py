"""Clocks, caps, restarts and endings."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from dropfour_bots.faults import LoadError
from dropfour_bots.isolation.limits import Limits
from dropfour_protocol import DropfourError
from tests.bots import outside
from tests.bots.outside import ask, end_game, forfeit, is_gone, processes_in, returning, wait_for

LATE_ONCE = """
    import os, time
    def choose(turn):
        if turn.board.moves:
            time.sleep(100)
            return 6
        print(os.getpid())
        return 2
"""


def test_a_bot_past_its_clock_is_replaced_so_its_answer_enters_no_other_game(load, log):
    bot = load(LATE_ONCE)
    ask(bot)

    cause, explanation = forfeit(bot, "44", move_ms=20, bank_ms=30)

    assert cause == "timeout"
    assert explanation.startswith("bot.py gave no answer in 50 ms (position 44)")
    assert not psutil.pid_exists(int(log[0]))
    end_game(bot)
    assert ask(bot) == 2
    assert log[0] != log[1]


def test_an_endless_loop_is_shown_to_its_author(load, monkeypatch):
    monkeypatch.setattr("dropfour_bots.adapters.python_bot._STACK_SECONDS", 60)

    _, explanation = forfeit(load(outside.LOOPS), move_ms=1000)

    assert explanation.splitlines()[1:] == [
        "It was here:",
        f'  File "{Path("bot.py").absolute()}", line 2, in choose',
        '    while turn.game != "warm-up": pass',
    ]


def test_the_bank_is_part_of_the_clock(load):
    bot = load("import time\n" + returning("time.sleep(0.5) or 1"))

    assert ask(bot, move_ms=1, bank_ms=60_000) == 1


def test_loading_and_reloading_are_over_before_the_next_move(load, log):
    bot = load("import os, time\ntime.sleep(0.4)\nprint('loaded')\n" + returning("os._exit(1)"))
    assert log == ["loaded"]

    forfeit(bot)
    end_game(bot)
    assert log == ["loaded", "loaded"]


def test_loading_has_a_limit(load):
    with pytest.raises(LoadError, match=r"not ready in 0\.3 s, which DROPFOUR_BOT_START_SECONDS"):
        load("import time\ntime.sleep(100)", start_seconds=0.3)


def test_a_failed_restart_loses_a_game_and_is_tried_again(load):
    bot = load("""
        import os
        assert not os.path.exists("broken"), "not today"
        def choose(turn): return os._exit(1) if turn.board.moves else 2
    """)
    forfeit(bot, "4")
    Path("broken").touch()
    end_game(bot)

    cause, explanation = forfeit(bot)
    Path("broken").unlink()
    end_game(bot)

    assert (cause, explanation.splitlines()[-1]) == ("crashed", "AssertionError: not today")
    assert ask(bot) == 2


def test_a_restart_runs_the_version_that_was_loaded(load):
    bot = load("import os\n" + returning("os._exit(1) if turn.board.moves else 2"))
    Path("bot.py").write_text(returning(5))

    forfeit(bot, "4")
    end_game(bot)

    assert ask(bot) == 2


def test_hooks_that_hang_are_waited_for_once(load, log):
    source = """
        import time
        from dropfour_bots import Bot
        class Mine(Bot):
            def choose(self, turn): return 1
            def game_ended(self, result): print("told"); time.sleep(100)
            def close(self): time.sleep(100)
    """
    bot = load(source, start_seconds=4)

    end_game(bot)
    end_game(bot)

    assert ask(bot) == 1
    assert log.count("told") == 1
    assert log[1].startswith("bot.py took over 4 s between games")


@pytest.mark.parametrize("where", ["", "if os.fork(): time.sleep(100)"], ids=["itself", "a child"])
def test_memory_is_capped(load, where):
    source = f"""
        import os, time
        def choose(turn):
            {where}
            hoard = b"x" * 200_000_000
            time.sleep(100)
    """

    cause, explanation = forfeit(load(source, memory_mb=120))

    assert cause == "crashed"
    assert "went over its 120 MB of memory, which DROPFOUR_BOT_MEMORY_MB sets" in explanation


def test_reserved_and_shared_memory_do_not_count(load):
    source = """
        import mmap, os, time
        reserved = mmap.mmap(-1, 8 << 30, flags=mmap.MAP_PRIVATE, prot=0)
        table = b"x" * 50_000_000
        def choose(turn):
            for _ in range(4):
                if not os.fork(): time.sleep(100)
            time.sleep(1)
            return 1
    """

    assert ask(load(source, memory_mb=150)) == 1


@pytest.mark.parametrize("escape", ["os.chdir('/')", "if os.fork(): return\n    os.setsid()"])
def test_a_bot_that_shares_cores_runs_only_when_asked(load, log, escape):
    source = "import os, time\n" + returning("time.sleep(1) or 1")
    source += f"def wander():\n    {escape}\n    print(os.getpid())\n"
    source += "leader = os.getpid()\nwander()\nwhile os.getpid() != leader: time.sleep(100)\n"
    bot = load(source, shares_cores=True)

    def is_paused_after_a_move():
        assert ask(bot) == 1
        return psutil.Process(int(log[0])).status() == psutil.STATUS_STOPPED

    wait_for(is_paused_after_a_move, seconds=30)


def test_limits_come_from_the_environment(monkeypatch):
    assert Limits.from_environment() == Limits(start_seconds=60, memory_mb=2048)
    monkeypatch.setenv("DROPFOUR_BOT_START_SECONDS", "0.5")
    monkeypatch.setenv("DROPFOUR_BOT_MEMORY_MB", "300")
    assert Limits.from_environment() == Limits(start_seconds=0.5, memory_mb=300)
    for nonsense in ("2GB", "0", "-1", "nan", "inf"):
        monkeypatch.setenv("DROPFOUR_BOT_MEMORY_MB", nonsense)
        with pytest.raises(DropfourError, match="DROPFOUR_BOT_MEMORY_MB must be a number"):
            Limits.from_environment()


def test_closing_a_stuck_bot_kills_all_that_it_started(load, tmp_path):
    bot = load(outside.STARTS_CHILDREN)
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(forfeit, bot, move_ms=200_000)
        tree = processes_in(tmp_path)

        bot.close()

        assert all(map(is_gone, tree))
        assert answer.result() == ("crashed", "bot.py was stopped (position empty)")
    end_game(bot)
    assert forfeit(bot) == ("crashed", "bot.py has been closed")


def test_a_bot_is_restarted_after_the_fork_server_is_killed(load, log):
    bot = load(LATE_ONCE)
    ask(bot)
    process = psutil.Process(int(log[0]))
    fork_server = process.parent().parent()
    assert fork_server.parent() == psutil.Process()

    fork_server.kill()
    wait_for(lambda: is_gone(process))
    end_game(bot)

    assert ask(bot) == 2


def test_many_bots_on_threads_leak_nothing(load):
    outside.write(Path("bot.py"), "import os\n" + returning("os._exit(1) if turn.seat else 1"))

    def live_and_die(number):
        bot = load()
        forfeit(bot, "4")
        end_game(bot)
        column = ask(bot)
        bot.close()
        return column

    def holdings():
        gc.collect()
        return psutil.Process().num_fds(), threading.active_count()

    live_and_die(0)
    before, children = holdings(), psutil.Process().children(recursive=True)
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(live_and_die, range(24))) == [1] * 24

    assert all(now <= then for now, then in zip(holdings(), before, strict=True))
    wait_for(lambda: set(psutil.Process().children(recursive=True)) <= set(children))
