"""A hosting worker's clocks, with made-up times and no processes."""

import asyncio
from types import SimpleNamespace

import pytest

from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.isolation import usage
from dropfour_bots.isolation.limits import Limits
from dropfour_client.games.loaded import Printed
from dropfour_client.hosting import time_limit, uploaded_bot
from dropfour_client.hosting.limits import describe_hosting
from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.rules import STANDARD
from dropfour_protocol.uploads import Hosted


class Scripted(TimedBot):
    name = "ann"

    def __init__(self, fault=None):
        self.fault = fault

    def start(self):
        pass

    def choose(self, turn):
        self.used_ms, self.real_ms = 15.2, 900
        if self.fault:
            raise Forfeit(self.fault)
        return 3


class OneTurn:
    """A session that asks for one move, and ends with the answer."""

    lag_ms = 0

    def __init__(self):
        self.sent, self.answered = [], asyncio.Event()

    async def events(self):
        yield wire.Turn("g", (), 100, 0, 1)
        await self.answered.wait()

    def send(self, message):
        self.sent.append(message)
        self.answered.set()


async def sit(monkeypatch, bot, disk_trouble=None):
    session, uploaded = OneTurn(), uploaded_bot.UploadedBot(bot, Printed(), "")
    monkeypatch.setattr("dropfour_bots.runner.Session", lambda url, hello: session)
    monkeypatch.setattr(uploaded_bot, "temporary_trouble", lambda: disk_trouble)
    await uploaded.sit("", Hosted("ann", 1, "key"), STANDARD)
    return session.sent, uploaded.trouble


async def test_a_move_says_what_it_was_charged(monkeypatch):
    assert await sit(monkeypatch, Scripted()) == ([wire.Move("g", 0, 3, used_ms=15)], None)


@pytest.mark.parametrize(
    ("limit", "disk_trouble", "expected"),
    [
        ("", None, ([wire.Resign("g", "crashed")], None)),
        ("", "no room", ([], "no room")),
        ("disk_mb", "no room", ([wire.Resign("g", "crashed")], None)),
    ],
    ids=["its own crash", "our full disk", "its own files"],
)
async def test_no_game_is_lost_for_hostings_full_disk(monkeypatch, limit, disk_trouble, expected):
    bot = Scripted(Fault("crashed", "it crashed", limit=limit))

    assert await sit(monkeypatch, bot, disk_trouble) == expected


async def test_a_move_that_is_held_up_for_too_long_is_resigned(monkeypatch):
    monkeypatch.setattr(uploaded_bot, "longest_move_ms", lambda allowed_ms: 0)
    monkeypatch.setattr(uploaded_bot._OneLogin, "_answer", lambda *arguments: None)

    assert await sit(monkeypatch, Scripted()) == ([wire.Resign("g", "timeout")], None)


async def run_limited(charged_ms, real_ms):
    stopwatch = SimpleNamespace(start=lambda: None, look=lambda: charged_ms, real_ms=real_ms)
    async with time_limit.time_limit(6, stopwatch):
        for _ in range(10):
            await asyncio.sleep(0)
    return "finished"


async def test_a_trial_is_cut_by_what_it_was_charged_and_endless_waiting_blames_no_bot():
    assert await run_limited(5_000, 80_000) == "finished"
    with pytest.raises(TimeoutError):
        await run_limited(6_000, 6_000)
    with pytest.raises(DropfourError, match="too busy"):
        await run_limited(5_000, 120_000)


@pytest.mark.parametrize("reports_waiting", [True, False])
def test_the_operator_is_told_of_a_clock_that_cannot_see_waiting(monkeypatch, reports_waiting):
    monkeypatch.setattr(usage, "REPORTS_WAITING", reports_waiting)

    said = describe_hosting(Limits(confine="off"))

    assert (usage.CLOCK_WITHOUT_WAITING in said) != reports_waiting
