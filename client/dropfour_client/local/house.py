"""The house bots: built-in players that an arena runs itself, one process each."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack

from dropfour_bots.isolation.process import ChildFailed
from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import parse_spec
from dropfour_client.local.cores import usable_cores
from dropfour_client.local.processes import bot_process, log_path
from dropfour_protocol.rules import STANDARD, Rules

log = logging.getLogger(__name__)

HOUSE_NAMES = frozenset(BUILT_IN)
ANCHOR = "minimax"
# Quickest to start first. Fixed work a move keeps a rating independent of the machine.
HOUSE_SPECS = (
    "random",
    "dumb",
    "learner",
    "minimax",
    "montecarlo",
    "mcts:simulations=20000",
    "perfect",
)

_FIRST_RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 60.0


class House:
    def __init__(self, url: str, operator_token: str, rules: Rules = STANDARD) -> None:
        self._url = url
        self._operator_token = operator_token
        self._specs = [text for text in HOUSE_SPECS if BUILT_IN[parse_spec(text).kind].plays(rules)]
        self._starting = [parse_spec(text).kind for text in self._specs]
        self._failures: dict[str, str] = {}
        # Compiling all at once would keep the first opponents waiting for the last.
        self._turns_to_start = asyncio.Semaphore(usable_cores())

    def status(self) -> str:
        """What a person is waiting for; empty once every bot is in."""
        if self._starting:
            return f"Starting {', '.join(self._starting)}. A first run compiles their engines."
        return " ".join(f"{name} is away: {why}." for name, why in self._failures.items())

    async def run(self) -> None:
        """Keep every house bot running until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            for text in self._specs:
                tasks.create_task(self._keep_running(text))

    async def _keep_running(self, text: str) -> None:
        name, delay = parse_spec(text).kind, _FIRST_RETRY_SECONDS
        while True:
            began = time.monotonic()
            self._failures[name] = await self._run_once(text)
            if time.monotonic() - began > _LONGEST_RETRY_SECONDS:
                delay = _FIRST_RETRY_SECONDS
            log.warning("Restarting %s in %d s: %s", name, delay, self._failures[name])
            await asyncio.sleep(delay)
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)

    async def _run_once(self, text: str) -> str:
        """Return why the bot stopped."""
        spec = parse_spec(text)
        name, token = spec.kind, self._operator_token
        async with AsyncExitStack() as stack:
            try:
                async with self._turns_to_start:
                    child = await stack.enter_async_context(
                        bot_process(
                            spec, self._url, name=name, token=token, ladder=True, log=log_path(name)
                        )
                    )
                    await child.ready()
            except (ChildFailed, OSError) as failure:
                return str(failure)
            finally:
                self._starting = [other for other in self._starting if other != name]
            self._failures.pop(name, None)
            return f"its process ended with status {await child.wait()}"
