"""The commands of docs/tutorials/play.md, each on a terminal of its own."""

import asyncio
import os
import pty
import signal
from contextlib import AsyncExitStack, asynccontextmanager
from urllib.request import urlopen

from tests.faults.rig import free_port
from tests.support import DROPFOUR, eventually
from tests.tutorials.pages import steps


class Terminal:
    def __init__(self, device):
        self._device, self._shown = device, bytearray()

    def read(self):
        self._shown.extend(os.read(self._device, 1 << 16))

    def press(self, key):
        os.write(self._device, key.encode())

    async def shows(self, *texts):
        try:
            await eventually(lambda: all(text.encode() in self._shown for text in texts))
        except TimeoutError:
            raise AssertionError(self._shown[-4000:].decode(errors="replace")) from None


@asynccontextmanager
async def running(words):
    assert words[0] == "dropfour"
    ours, theirs = pty.openpty()
    terminal, loop = Terminal(ours), asyncio.get_running_loop()
    loop.add_reader(ours, terminal.read)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = await asyncio.create_subprocess_exec(*DROPFOUR, *words[1:], **streams)
    try:
        yield terminal
    finally:
        if process.returncode is None:
            process.send_signal(signal.SIGTERM)
        await process.wait()
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)


async def test_a_first_game_and_then_an_arena_of_separate_processes(monkeypatch):
    install, arena, serve, *bots, play, ladder = (step.words for step in steps("play.md"))
    assert install == ["pip", "install", "."]  # .ci/installed tests an installation.
    assert [words[-1] for words in bots] == ["montecarlo", "learner", "minimax", "dumb"]
    monkeypatch.setenv("LOGNAME", "ada")
    monkeypatch.setenv("COLUMNS", "100")
    port = free_port()  # The same for both servers, since a token is saved for one address.
    address = f"127.0.0.1:{port}"
    monkeypatch.setenv("DROPFOUR_PORT", str(port))
    monkeypatch.setenv("DROPFOUR_SERVER", address)

    async with running([*arena, f"--port={port}"]) as first:
        await first.shows("What shall the ladder call you?")
        first.press("\r")
        await first.shows("Quick play")
        first.press("\r")
        await first.shows("Rated game")

    async with AsyncExitStack() as terminals:
        server = await terminals.enter_async_context(running(serve))
        await server.shows(f"http://{address}")
        for bot in [await terminals.enter_async_context(running(words)) for words in bots]:
            await bot.shows("against ada-")

        player = await terminals.enter_async_context(running(play))
        await player.shows("Quick play")
        player.press("\r")
        await player.shows("Rated game")

        with await asyncio.to_thread(urlopen, f"http://{address}") as page:
            assert b"Dropfour" in page.read()

        standings = await terminals.enter_async_context(running(ladder))
        await standings.shows("ada-montecarlo", "ada-learner", "ada-minimax", "ada-dumb")
