"""Whether a bot's files have outgrown their limit."""

import os
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

# So that the limit bounds the number of files too, and with it the time to count them.
_LEAST_FILE_BYTES = 64 << 10
_REST_FACTOR = 50


class DiskMeter:
    def __init__(self, folders: Sequence[str], limit_mb: int) -> None:
        self._folders = folders
        self._limit = limit_mb << 20
        self._next_look = 0.0

    def is_due(self) -> bool:
        """Measuring takes a small share of a core, however many files there are."""
        return time.monotonic() >= self._next_look

    def is_over(self, processes: Iterable[int]) -> bool:
        began = time.thread_time()
        try:
            return self._adds_up_to_more(processes)
        except OSError:
            return True  # It has made a folder that cannot be looked into.
        finally:
            self._next_look = time.monotonic() + _REST_FACTOR * (time.thread_time() - began)

    def _adds_up_to_more(self, processes: Iterable[int]) -> bool:
        total, seen = 0, set()
        for files in (_beneath(self._folders), *map(_deleted_but_open, processes)):
            for file in files:
                is_new = (file.st_dev, file.st_ino) not in seen
                seen.add((file.st_dev, file.st_ino))
                total += max(file.st_size * is_new, _LEAST_FILE_BYTES)
                if total > self._limit:
                    return True
        return False


def _beneath(folders: Sequence[str]) -> Iterator[os.stat_result]:
    waiting = list(folders)
    while waiting:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)


def _deleted_but_open(process: int) -> Iterator[os.stat_result]:
    with suppress(OSError), os.scandir(f"/proc/{process}/fd") as entries:
        for entry in entries:
            with suppress(OSError):
                if not (file := entry.stat()).st_nlink and stat.S_ISREG(file.st_mode):
                    yield file
