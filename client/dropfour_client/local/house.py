"""The house bots: built-in players that an arena runs itself, one process each, and analysis."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from functools import partial

from dropfour_bots.isolation.cores import usable_cores
from dropfour_bots.isolation.process import ChildFailed
from dropfour_bots.registry import BUILT_IN, WEIGHTS
from dropfour_bots.spec import parse_spec
from dropfour_client.local.logs import log_path
from dropfour_client.local.processes import Command, bot_process, hosting_process, house_process
from dropfour_protocol.rules import STANDARD, Rules

log = logging.getLogger(__name__)

# Sparring plays under the names of its levels, so its own stays free.
HOUSE_NAMES = frozenset(BUILT_IN) - {"sparring"}
ANCHOR = "minimax"
# In starting order: opponents that need no compiler, and then the solver, which a hint needs too.
# Fixed work a move keeps a rating independent of the machine.
HOUSE_SPECS = (
    "random",
    "dumb",
    "perfect",
    "learner",
    "minimax",
    "montecarlo",
    "sparring",
    "mcts:simulations=20000",
)
# Unlimited, it would use the whole clock for most of a game.
_PERFECT_WITH_NO_BOOK = "perfect:nodes=1000000"
# It joins the house once it has been trained.
_NTUPLE = "ntuple:simulations=600"
# Longer than a trainer goes between saves.
_SETTLED_SECONDS = 90

_FIRST_RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 60.0

_Start = Callable[[], AbstractAsyncContextManager[Command]]


class House:
    def __init__(self, url: str, operator_token: str, rules: Rules = STANDARD) -> None:
        self._url = url
        self._operator_token = operator_token
        self._weights = WEIGHTS.default_path(rules)
        board = "" if rules.is_standard else f" --rules {rules}"
        self._how_to_train = f"To add ntuple, run: dropfour train ntuple --minutes 2{board}"
        fixed = {} if rules.is_standard else {"perfect": _PERFECT_WITH_NO_BOOK}
        self._specs = [fixed.get(text, text) for text in HOUSE_SPECS]
        self._starting = [_name(text) for text in self._specs]
        self._failures: dict[str, str] = {}
        # Compiling all at once would keep the first opponents waiting for the last.
        self._turns_to_start = asyncio.Semaphore(usable_cores())

    def status(self) -> str:
        """What a person is waiting for, or could add; empty once every bot is in."""
        if self._starting:
            return f"Starting {', '.join(self._starting)}. A first run compiles their engines."
        away = " ".join(f"{name} is away: {why}." for name, why in self._failures.items())
        return away or self._how_to_train * (not self._weights.exists())

    async def run(self) -> None:
        """Keep every house bot running until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            for text in self._specs:
                tasks.create_task(self._keep_running(_name(text), partial(self._start_bot, text)))
            if not self._weights.exists():
                await self._until_trained()
            await self._keep_running("ntuple", partial(self._start_bot, _NTUPLE))

    async def run_analysis(self) -> None:
        start = partial(house_process, "analysis", self._url, self._operator_token)
        await self._keep_running("analysis", start)

    async def run_hosting(self, options: Sequence[str]) -> None:
        start = partial(hosting_process, self._url, self._operator_token, options)
        await self._keep_running("hosting", start)

    async def _until_trained(self) -> None:
        """A bot keeps the weights that it starts with, so the first save would be too soon."""
        while True:
            with suppress(OSError):
                if time.time() - self._weights.stat().st_mtime > _SETTLED_SECONDS:
                    return
            await asyncio.sleep(_SETTLED_SECONDS / 10)

    async def _keep_running(self, name: str, start: _Start) -> None:
        delay = _FIRST_RETRY_SECONDS
        while True:
            began = time.monotonic()
            self._failures[name] = await self._run_once(name, start)
            if time.monotonic() - began > _LONGEST_RETRY_SECONDS:
                delay = _FIRST_RETRY_SECONDS
            log.warning("Restarting %s in %d s: %s", name, delay, self._failures[name])
            await asyncio.sleep(delay)
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)

    async def _run_once(self, name: str, start: _Start) -> str:
        """Return why the process stopped."""
        async with AsyncExitStack() as stack:
            try:
                async with self._turns_to_start:
                    child = await stack.enter_async_context(start())
                    await child.ready()
            except (ChildFailed, OSError) as failure:
                return str(failure)
            finally:
                self._starting = [other for other in self._starting if other != name]
            self._failures.pop(name, None)
            return f"its process ended with status {await child.wait()}"

    def _start_bot(self, text: str) -> AbstractAsyncContextManager[Command]:
        name, token = _name(text), self._operator_token
        if name == "sparring":
            return house_process(name, self._url, token)
        spec = parse_spec(text)
        return bot_process(spec, self._url, name=name, token=token, ladder=True, log=log_path(name))


def _name(text: str) -> str:
    return text.partition(":")[0]
