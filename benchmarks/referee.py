"""Moves per CPU-second of today's server and of release 1.0's, under the load of `server`."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

import psutil
import uvloop

from benchmarks import Row
from benchmarks.load import playing
from benchmarks.rates import Load, rates_in_turns
from benchmarks.released import RELEASE_1_0, fresh_copy, serving


def measure() -> Iterator[Row]:
    with fresh_copy(RELEASE_1_0) as old:
        for title, pairs, slots in (("on 128", 64, 1), ("batched on 2", 1, 64)):
            loads = (_games(variables, pairs, slots) for variables in ({}, old))
            now, before = uvloop.run(rates_in_turns(*loads))
            yield Row(
                f"Moves per server CPU-second against release 1.0, 64 games {title} connections",
                f"{now / before:.2f} times ({now:,.0f} against {before:,.0f})",
            )


@asynccontextmanager
async def _games(variables: dict[str, str], pairs: int, slots: int) -> AsyncIterator[Load]:
    with serving(variables) as (url, pid):
        async with playing(url, pairs=pairs, slots=slots) as traffic:
            yield Load(psutil.Process(pid), traffic)
