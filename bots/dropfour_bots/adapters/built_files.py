"""What this process's builds have made, so that an entry is built once and loaded many times."""

import atexit
import threading
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

from dropfour_protocol.temporary import private_folder

_ROOM_MB = 2048


class BuiltFiles:
    """A cache of built bundles, by a digest of all that went into each. No bot can reach it."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock, suppress(KeyError, OSError):
            self._sizes[key] = self._sizes.pop(key)  # The latest to be used come last.
            return (self._folder / key).read_bytes()
        return None

    def add(self, key: str, bundle: bytes) -> None:
        """Keep a bundle. If the disk is full it is not kept, and will be built again."""
        with self._lock, suppress(OSError):
            (self._folder / key).write_bytes(bundle)
            self._sizes[key] = len(bundle)
            while sum(self._sizes.values()) > _ROOM_MB << 20:
                del self._sizes[oldest := next(iter(self._sizes))]
                (self._folder / oldest).unlink()

    @cached_property
    def _folder(self) -> Path:
        held = ExitStack()
        atexit.register(held.close)
        return held.enter_context(private_folder())


BUILT_FILES = BuiltFiles()
