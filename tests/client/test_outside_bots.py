"""Authors' bots, sound and broken, through a real server."""

import asyncio
import json
import os
import signal
import socket
import sys
from contextlib import AsyncExitStack

import pytest

from dropfour_bots.players.random import RandomBot
from dropfour_bots.runner import Runner
from dropfour_bots.spec import parse_spec
from dropfour_client.local.processes import bot_process
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import connected
from tests.bots import outside
from tests.bots.outside import LONG_CLOCK_MS, is_gone, processes_in, wait_for, write
from tests.support import ROOT, dropfour, eventually
from tests.wire import OPERATOR, server_here, token_of


@pytest.fixture
async def arena(tmp_path, monkeypatch):
    """A server with one opponent. `join` adds a bot, and `play` gives it the first move."""
    monkeypatch.setenv("DROPFOUR_BOT_MEMORY_MB", "150")
    monkeypatch.chdir(tmp_path)
    async with AsyncExitStack() as stack:
        address = await stack.enter_async_context(server_here())
        operator = await stack.enter_async_context(
            connected(address, wire.Hello(1, token=OPERATOR))
        )

        class Arena:
            url = address
            games = 0

            async def join(self, name, source):
                spec = parse_spec(str(write(tmp_path / f"{name}.py", source)))
                options = {"log": tmp_path / f"{name}.log", "ladder": False}
                child = await stack.enter_async_context(
                    bot_process(spec, address, name=name, **options)
                )
                await child.ready()
                return child

            async def play(self, name, opening=(), move_ms=LONG_CLOCK_MS):
                self.games += 1
                order = wire.Schedule(f"g{self.games}", (name, "rival"), opening, move_ms, 0, 1)
                return (await operator.ask(order, wire.Result)).record

            async def has_logged(self, name, text):
                return await eventually(lambda: text in (tmp_path / f"{name}.log").read_text())

        hello, is_in = wire.Hello(1, "rival", token_of("rival"), "bot"), asyncio.Event()
        rival = Runner(RandomBot(), address, hello, seek=True, instant=True, on_welcome=is_in.set)
        stack.callback(asyncio.create_task(rival.run()).cancel)
        await is_in.wait()
        yield Arena()


async def test_each_fault_loses_one_game_for_its_own_reason(arena):
    # The opening's first column picks the fault; from the empty board it plays well enough.
    source = """
        import os, time, numpy
        def choose(turn):
            moves = turn.board.moves
            fault = moves[0] if moves[:2] and moves[0] != 6 and turn.game != "warm-up" else None
            if fault == 0: return "3"
            if fault == 1: return 0
            if fault == 2: return 1 // 0
            if fault == 3: os._exit(3)
            if fault == 4: hoard = b"x" * 200_000_000; time.sleep(100)
            while fault == 5: pass
            print("x" * 1_000_000)
            return numpy.int64(turn.board.open_columns[-1])
    """
    await arena.join("moody", source)
    faults = [
        ((0, 0), "illegal", "returned '3', but a column is an int from 0 to 6 (position 11)"),
        ((1, 0, 0, 0, 0, 0, 0, 1), "illegal", "returned 0, but that column is full (column 1 from"),
        ((2, 2), "crashed", "ZeroDivisionError"),
        ((3, 3), "crashed", "exited with status 3 (position 44)"),
        ((4, 4), "crashed", "went over its 150 MB of memory"),
        ((5, 5), "timeout", "gave no answer in 50 ms (position 66)"),
    ]
    for opening, reason, explanation in faults:
        lost = await arena.play("moody", opening, 50 if reason == "timeout" else LONG_CLOCK_MS)
        played = await arena.play("moody")

        assert (lost.winner, lost.reason, lost.moves) == (1, reason, opening)
        assert played.reason in ("four", "full")
        assert await arena.has_logged("moody", explanation)


async def test_loading_is_off_the_clock_after_a_restart_too(arena):
    source = """
        import os, time
        time.sleep(2.5)
        def choose(turn):
            return os._exit(1) if turn.board.moves == (0, 0) else turn.board.open_columns[-1]
    """
    await arena.join("slow", source)

    assert (await arena.play("slow", (0, 0))).reason == "crashed"
    assert (await arena.play("slow", move_ms=2000)).reason in ("four", "full")


def test_a_failed_import_is_reported_with_no_server(tmp_path):
    bot = write(tmp_path / "bot.py", outside.FAILS_ON_IMPORT)

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = dropfour("bot", bot, f"--server=ws://127.0.0.1:{unused.getsockname()[1]}")

    assert ran.returncode == 1
    assert "line 1, in <module>\n    import no_such_module\nModuleNotFoundError" in ran.stderr


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
async def test_nothing_is_left_5_seconds_after_the_runner_ends(arena, tmp_path, ending):
    runner = await arena.join("parent", outside.STARTS_CHILDREN)
    game = asyncio.create_task(arena.play("parent"))
    tree = await asyncio.to_thread(processes_in, tmp_path)
    ours = tree[0].parents()[:2]

    os.kill(runner.pid, ending)
    await runner.wait()

    wait_for(lambda: all(map(is_gone, tree + ours)), seconds=5)
    game.cancel()


async def test_the_wire_bot_seeks_and_plays(arena):
    example = ROOT / "examples" / "wire_bot.py"
    bot = await asyncio.create_subprocess_exec(
        sys.executable, example, arena.url, stdout=asyncio.subprocess.PIPE
    )
    try:
        ending = await bot.stdout.readline()
    finally:
        bot.kill()
        await bot.wait()

    assert b"'reason': 'four'" in ending or b"'reason': 'full'" in ending
    assert len(example.read_text().splitlines()) <= 30


def test_a_match_takes_a_program_and_a_noisy_bot_with_a_helper(tmp_path):
    write(tmp_path / "Zoë B" / "helper.py", outside.PRINTS)
    bot = write(tmp_path / "Zoë B" / "my bot.py", "from helper import choose")
    program = write(
        tmp_path / "program.py",
        """
        import sys
        for line in sys.stdin:
            print("move", next(c for c in "1234567" if line.split()[0].count(c) < 6))
        """,
    )
    clock = f"--move-ms={LONG_CLOCK_MS}"

    match = dropfour("match", bot, f"exec:{sys.executable} {program}", "--games=2", clock, "--json")

    assert json.loads(match.stdout)["endings"] == {"four": 2}
