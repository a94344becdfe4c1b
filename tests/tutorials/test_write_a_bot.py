"""docs/tutorials/write-a-bot.md, as a reader follows it."""

import asyncio
import subprocess
from contextlib import contextmanager

import pytest

from tests.bots.outside import LONG_CLOCK_MS
from tests.support import DROPFOUR, dropfour_here, eventually
from tests.tutorials.pages import File, steps
from tests.wire import server_here, stored_games


@contextmanager
def running(*arguments):
    with subprocess.Popen([*DROPFOUR, *arguments], stdout=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


async def join_the_ladder(bot, ladder, monkeypatch):
    """A server with one opponent stands in for the local arena, which has a test of its own."""
    async with server_here() as url:
        monkeypatch.setenv("DROPFOUR_SERVER", url)
        with running("bot", "dumb"), running(*bot.words[1:]):
            await eventually(lambda: stored_games(url))
            command = [*DROPFOUR, *ladder.words[1:]]
            return await asyncio.to_thread(subprocess.check_output, command, text=True)


@pytest.mark.usefixtures("one_fork_server")
def test_an_author_improves_the_starter_and_joins_the_ladder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *alone, arena, bot, ladder = steps("write-a-bot.md")

    for step in alone:
        if isinstance(step, File):
            (tmp_path / step.name).write_text(step.text)
            continue
        # A short clock would make this a test of the machine.
        clock = [] if "new" in step.words else [f"--move-ms={LONG_CLOCK_MS}"]
        done = dropfour_here(*step.words[1:], *clock)
        assert done.returncode == 0, done.stderr
        assert set(step.shown) <= set(done.stdout.splitlines()), done.stdout

    assert arena.words == ["dropfour"]
    assert "v2" in asyncio.run(join_the_ladder(bot, ladder, monkeypatch)).split()
