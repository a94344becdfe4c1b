"""The few bots that stay loaded while a large field takes turns."""

from collections.abc import Container, Iterable
from contextlib import ExitStack
from typing import Generic, TypeVar

import psutil

T = TypeVar("T")

_SPARE_MB = 512


class BotCache(Generic[T]):
    """Loaded bots by name, each with the stack that closes it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._loaded: dict[str, tuple[T, ExitStack]] = {}

    def get(self, name: str) -> T | None:
        if name not in self._loaded:
            return None
        self._loaded[name] = self._loaded.pop(name)  # The latest to play come last.
        return self._loaded[name][0]

    def add(self, name: str, bot: T, held: ExitStack) -> None:
        self._loaded[name] = bot, held

    def make_room(self, playing: Container[str], soon: Container[str] = ()) -> None:
        """Close bots until there is room for one more. Those needed `soon` are the last to go."""
        spare = [name for name in self._loaded if name not in playing]
        for name in sorted(spare, key=soon.__contains__):
            has_memory = psutil.virtual_memory().available >> 20 > _SPARE_MB
            if len(self._loaded) < self._size and has_memory:
                return
            self.forget([name])

    def forget(self, names: Iterable[str]) -> None:
        for name in self._loaded.keys() & names:
            self._loaded.pop(name)[1].close()

    def close(self) -> None:
        self.forget(self._loaded)
