"""`dropfour play` as a process: on pipes, and on a terminal."""

import asyncio
import os
import pty
import re
import signal
import socket
import termios
from asyncio.subprocess import PIPE
from contextlib import suppress

import psutil
import pytest

from dropfour_protocol import messages as wire
from tests.client.tui.driving import fresh, rival
from tests.support import DROPFOUR, ROOT, dropfour, eventually


async def start(*arguments, stream=PIPE):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), stream)
    return await asyncio.create_subprocess_exec(*DROPFOUR, "play", *arguments, **streams)


def test_the_manuals_plain_game_prints_what_it_shows_and_loads_no_textual():
    page = (ROOT / "docs/guides/playing.md").read_text()
    example = re.search(r"\$ printf '(.*?)' \| dropfour (.*?) \| tail -n 9\n(.*?)```", page, re.S)
    typed, arguments, shown = example.groups()

    done = dropfour(
        *arguments.split(),
        input=typed.replace("\\n", "\n"),
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
    )

    assert (done.returncode, done.stdout.splitlines()[-9:]) == (0, shown.splitlines())
    assert "dropfour_client.tui.plain" in done.stderr
    assert "textual" not in done.stderr


async def test_plain_mode_refuses_bad_lines_and_resigns_at_the_end_of_input(server):
    async with rival(server.url, "bot") as bot:
        play = await start(
            "--plain", "--server", server.url, "--name", fresh("ada"), "--opponent", bot.name
        )
        play.stdin.write(b"\xef\xbb\xbf1\r\n A \n0\n8\n\n\xff\x1b\n44\n1\n1\n")
        play.stdin.close()
        for _ in range(3):
            await bot.drops(1)
        output = (await play.communicate())[0].decode()

    assert play.returncode == 0
    assert output.count("That is not a column.") == 5
    assert "Column 1 is full. Type 2, 3, 4, 5, 6 or 7, or quit:" in output
    assert f"{bot.name} (O) plays 1." in output
    assert "The input has ended." in output
    assert f"+-1234567-+\n{bot.name} wins. You resigned.\nFirst rating" in output


async def test_plain_mode_hears_the_end_while_waiting_and_plays_a_rematch(server):
    name = fresh("ada")
    async with rival(server.url) as other:
        other.send(wire.Seek(humans_only=True))
        play = await start("--plain", "--server", server.url, "--name", name)
        first = await other.hears(wire.Start)
        other.send(wire.Resign(first.game))
        assert b"You win." in await play.stdout.readuntil(b"(y/n)")

        play.stdin.write(b"y\n")
        assert (await other.hears(wire.Offer)).seat != first.seat
        other.send(wire.Accept(name))
        await play.stdout.readuntil(b"Type a column")
        play.send_signal(signal.SIGINT)

        assert (await other.hears(wire.End)).reason == "aborted"
        assert await play.wait() == 130
        assert b"Traceback" not in await play.stderr.read()


def test_a_broken_bot_loses_and_its_log_says_why(tmp_path, home):
    (tmp_path / "mine.py").write_text("def choose(turn):\n    return 1 / 0\n")

    done = dropfour("play", "--plain", "--vs", "mine.py", input="4\n", cwd=tmp_path)

    assert "You win. mine crashed." in done.stdout
    assert f"The bot's log is {home}/logs/opponent.log" in done.stderr
    assert "ZeroDivisionError" in (home / "logs/opponent.log").read_text()


async def test_plain_mode_explains_a_taken_name(server):
    async with rival(server.url) as owner:
        done = dropfour("play", "--plain", "--server", server.url, "--name", owner.name, input="")

    assert done.returncode == 1
    assert f"the name {owner.name} is taken" in done.stderr and "--name" in done.stderr


async def test_a_signal_leaves_the_game_and_restores_the_terminal(server):
    name, shown = fresh("ada"), bytearray()
    ours, theirs = pty.openpty()
    settings, loop = termios.tcgetattr(theirs), asyncio.get_running_loop()
    loop.add_reader(ours, lambda: shown.extend(os.read(ours, 1 << 16)))
    async with rival(server.url) as other:
        play = await start("--server", server.url, "--name", name, stream=theirs)
        await eventually(lambda: b"Quick play" in shown)
        other.send(wire.Seek(humans_only=True))
        os.write(ours, b"\r")
        await other.hears(wire.Start)
        await eventually(lambda: b"Rated game" in shown)
        play.terminate()

        assert (await other.hears(wire.End)).reason == "aborted"
    assert await play.wait() == 130
    await eventually(lambda: b"\x1b[?1049l" in shown)
    assert termios.tcgetattr(theirs) == settings
    loop.remove_reader(ours)
    os.close(ours)
    os.close(theirs)


async def test_closing_the_window_is_a_lost_connection(server):
    async with rival(server.url) as other:
        other.send(wire.Seek(humans_only=True))
        play = await start("--plain", "--server", server.url, "--name", fresh("ada"))
        other.send(wire.Watch((await other.hears(wire.Start)).game))
        await play.stdout.readuntil(b"Type a column")

        play.send_signal(signal.SIGHUP)

        assert isinstance(await other.hears(wire.Away | wire.End), wire.Away)
        await play.communicate()


async def test_closing_the_window_leaves_no_process_behind():
    shown, loop = bytearray(), asyncio.get_running_loop()
    ours, theirs = pty.openpty()
    loop.add_reader(ours, lambda: shown.extend(os.read(ours, 1 << 16)))
    play = await start("--vs", "human", stream=theirs)
    try:
        await eventually(lambda: b"to move" in shown)
        children = psutil.Process(play.pid).children()
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)
        play.send_signal(signal.SIGHUP)

        await eventually(lambda: play.returncode is not None)
        assert {child.is_running() for child in children} == {False}
    finally:
        with suppress(ProcessLookupError):
            play.kill()


def test_an_unreachable_server_is_one_sentence():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = dropfour("play", "--server", f"127.0.0.1:{unused.getsockname()[1]}")

    assert done.returncode == 1
    assert re.fullmatch("Error: no server answers at .*\n", done.stderr)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--vs human --move-ms 5", "--move-ms limits a bot"),
        ("--vs dumb --server example.invalid", "leave out --server"),
        ("--vs minimix", "did you mean minimax?"),
        ("--vs human", "needs a terminal; use `dropfour play --plain`"),
    ],
)
def test_a_mistake_is_one_sentence(arguments, words):
    done = dropfour("play", *arguments.split(), input="")

    assert done.returncode != 0
    assert words in done.stderr
    assert len(done.stderr.splitlines()) == 1
