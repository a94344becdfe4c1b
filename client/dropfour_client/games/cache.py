"""The few bots that stay loaded while a large field takes turns."""

from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack

import psutil

from dropfour_client.games.loaded import LoadedBot

_SPARE_MB = 512

Load = Callable[[str], AbstractAsyncContextManager[LoadedBot]]


class BotCache:
    def __init__(self, size: int) -> None:
        self._size = size
        self._loaded: dict[str, tuple[LoadedBot, AsyncExitStack]] = {}

    async def ready(
        self, names: Sequence[str], load: Load, soon: Container[str]
    ) -> list[LoadedBot]:
        """Have these loaded, or raise CannotLoad. Those needed `soon` are the last to make room."""
        for name in names:
            if name not in self._loaded:
                await self._make_room(names, soon)
                stack = AsyncExitStack()
                self._loaded[name] = await stack.enter_async_context(load(name)), stack
            # The latest to play come last.
            self._loaded[name] = self._loaded.pop(name)
        return [self._loaded[name][0] for name in names]

    async def forget(self, names: Iterable[str]) -> None:
        for name in self._loaded.keys() & names:
            await self._loaded.pop(name)[1].aclose()

    async def aclose(self) -> None:
        while self._loaded:
            await self._loaded.popitem()[1][1].aclose()

    async def _make_room(self, playing: Sequence[str], soon: Container[str]) -> None:
        spare = [name for name in self._loaded if name not in playing]
        for name in sorted(spare, key=soon.__contains__):
            has_memory = psutil.virtual_memory().available >> 20 > _SPARE_MB
            if len(self._loaded) < self._size and has_memory:
                return
            await self._loaded.pop(name)[1].aclose()
