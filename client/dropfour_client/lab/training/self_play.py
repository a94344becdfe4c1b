"""`dropfour train ntuple`: the network plays itself, and is tested as it goes."""

import asyncio
import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from dropfour_bots.built_in import built_in_options
from dropfour_bots.engine.ntuple.agent import learn_from_games
from dropfour_bots.engine.ntuple.network import Network, load_network, save_network
from dropfour_bots.registry import WEIGHTS
from dropfour_bots.spec import Spec
from dropfour_client.display.progress import note, progress
from dropfour_client.lab.training.curve import Point, chart, describe_point
from dropfour_client.lab.training.network_tests import NetworkTests
from dropfour_client.local.repeating import new_seed
from dropfour_protocol import Rules
from dropfour_protocol.files import FileLock, replacing

# The games between tests. A short run is tested more often, so that it still draws a curve.
_STRETCHES = (50_000, 25_000, 10_000, 5000, 1000, 500, 100)
_FEWEST_STRETCHES = 3
# A timed run is tested whenever it has lasted twice as long, within these gaps in seconds.
_SHORTEST_GAP, _LONGEST_GAP = 4, 60
_BATCH = 50
_DRAWING_SECONDS = 0.2


@dataclass
class SelfPlay:
    """One run of training. `games` counts this run's games only."""

    network: Network
    path: Path
    curve: list[Point] = field(default_factory=list)
    games: int = 0

    @property
    def chart_path(self) -> Path:
        return self.path.with_name(f"{self.path.name}.svg")

    async def train(self, *, games: int | None, seconds: float | None, threads: int) -> None:
        """Learn and test until either limit. Being cancelled keeps every game that was begun."""
        network, self._began = self.network, time.monotonic()
        last, end = network.games + (games or math.inf), self._began + (seconds or math.inf)
        stretch = next((n for n in _STRETCHES if n * _FEWEST_STRETCHES <= (games or 0)), 100)
        with progress("games", games) as self._meter:
            tests = await asyncio.to_thread(NetworkTests, network, is_brief=bool(seconds))
            await self._test(tests)
            while network.games < last and (now := time.monotonic()) < end:
                gap = min(max(now - self._began, _SHORTEST_GAP), _LONGEST_GAP)
                next_test = math.inf if seconds else (network.games // stretch + 1) * stretch
                try:
                    await self._learn(
                        min(last, next_test), min(end, now + gap) if seconds else end, threads
                    )
                finally:
                    save_network(network, self.path)
                await self._test(tests)

    async def _learn(self, last: float, until: float, threads: int) -> None:
        """The threads share the weights with no lock. A lost update is rare, and does no harm."""
        network, taking, stop = self.network, threading.Lock(), threading.Event()

        def next_games() -> range:
            with taking:
                numbers = range(network.games, int(min(network.games + _BATCH, last)))
                network.games += len(numbers)
                self.games += len(numbers)
                return numbers

        def work() -> None:
            while not stop.is_set() and time.monotonic() < until and (numbers := next_games()):
                learn_from_games(network, numbers)

        with ThreadPoolExecutor(threads, "learning") as pool:
            working = asyncio.gather(
                *(asyncio.wrap_future(pool.submit(work)) for _ in range(threads))
            )
            try:
                while not working.done():
                    counted = self.games
                    await asyncio.wait([working], timeout=_DRAWING_SECONDS)
                    self._meter.advance(self.games - counted)
                working.result()
            finally:
                stop.set()

    async def _test(self, tests: NetworkTests) -> None:
        self.curve.append(point := await tests.run(time.monotonic() - self._began))
        note(describe_point(point))
        with replacing(self.chart_path) as file:
            file.write(chart(self.curve).encode())


@contextmanager
def resumed(spec: Spec, seed: int | None, rules: Rules) -> Iterator[SelfPlay]:
    """Take up the weights that the SPEC names, and keep other trainers from them."""
    path = built_in_options(spec).get("weights") or WEIGHTS.default_path(rules)
    lock = FileLock(path, holder="dropfour train")
    try:
        network = load_network(path, rules)
        if network is None:
            network = Network.untrained(new_seed() if seed is None else seed, rules)
        elif seed is not None:
            network.seed = seed
        yield SelfPlay(network, path)
    finally:
        lock.release()
