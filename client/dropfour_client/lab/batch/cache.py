"""The few bots that a lane keeps loaded."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import mkdtemp

import psutil

from dropfour_client.lab.batch.loaded import BuiltIn, LoadedBot, LoadedOutsideBot
from dropfour_client.tournament.model import Entry
from dropfour_client.tournament.workers.court import Court
from dropfour_client.tournament.workers.messages import CACHED_BOTS, Job
from dropfour_protocol.names import nearest_name

_HANDLE_LETTERS = 24
_SPARE_MB = 512


class BotCache:
    def __init__(
        self, court: Court, folder: Path, fetch: Callable[[str], Awaitable[bytes]]
    ) -> None:
        self._court = court
        self._folder = folder
        self._fetch = fetch
        self._run = ""
        self._loaded: dict[str, LoadedBot] = {}
        self._handles: dict[tuple[str, str], str] = {}

    async def ready(self, job: Job, names: tuple[str, str]) -> list[LoadedBot]:
        """Have these two awake and online, and the rest paused; or raise CannotLoad."""
        if job.run != self._run:
            await self.aclose()
            self._run = job.run
        for name, contestant in self._loaded.items():
            if name not in names:
                contestant.pause()
        for name in names:
            if name not in self._loaded:
                await self._make_room(job, names)
                self._loaded[name] = await self.load(job, job.entries[name])
                await self._loaded[name].connect()
            # The latest to play come last.
            self._loaded[name] = self._loaded.pop(name)
            self._loaded[name].resume()
        return [self._loaded[name] for name in names]

    async def load(self, job: Job, entry: Entry) -> LoadedBot:
        """Start the entry in a fresh copy of its files. The caller closes it."""
        # The number keeps apart two names that the server would take for one, or for its own.
        numbered = f"{nearest_name(entry.name)[:_HANDLE_LETTERS]} {len(self._handles) + 1}"
        handle = self._handles.setdefault((job.run, entry.name), nearest_name(numbered))
        kind = LoadedOutsideBot if entry.target else BuiltIn
        contestant = kind(entry, handle, Path(mkdtemp(dir=self._folder)), self._court)
        try:
            await contestant.load(await self._fetch(entry.digest), job.settings)
        except BaseException:
            await contestant.aclose()
            raise
        return contestant

    async def aclose(self) -> None:
        while self._loaded:
            await self._loaded.popitem()[1].aclose()

    async def _make_room(self, job: Job, playing: tuple[str, str]) -> None:
        spare = [name for name in self._loaded if name not in playing]
        # The longest idle goes first, unless this job still needs it.
        for name in sorted(spare, key=job.entries.__contains__):
            has_memory = psutil.virtual_memory().available >> 20 > _SPARE_MB
            if len(self._loaded) <= CACHED_BOTS and has_memory:
                return
            await self._loaded.pop(name).aclose()
