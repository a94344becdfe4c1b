"""A tree that is kept in its file, behind the play."""

import logging
import os
import threading
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dropfour_bots.move_tree.text import format_tree, read_tree
from dropfour_bots.move_tree.tree import MoveTree
from dropfour_protocol.files import FileError, FileLock, replacing

log = logging.getLogger(__name__)

_CHECK_SECONDS = 1.0
# After a save, the next waits this many times as long as that one took.
_REST_FACTOR = 10
# About a tenth of a millisecond's work, which is as long as a move waits for the saver.
_LINES_AT_A_TIME = 128

_Stamp = tuple[int, int, int] | None


class _ChangedMeanwhile(Exception):
    """Abandons a save."""


class Memory:
    """Holds the file's lock, and saves `tree` from a thread of its own.

    The user's word is final: if the file is deleted or changed, `tree` follows it.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._closing = threading.Event()
        self._syncing = threading.Lock()
        self._next_save = 0.0
        self._lock = FileLock(path, holder="a learner")
        try:
            self._load()
        except BaseException:
            self._lock.release()
            raise
        self._saver = threading.Thread(target=self._keep_saving, name="memory", daemon=True)
        self._saver.start()

    def sync(self) -> None:
        """Follow the file if someone else has touched it; otherwise save what is new."""
        with self._syncing:
            if self._stamp == _stamp_of(self._path) and len(self.tree) != self._saved_moves:
                with suppress(_ChangedMeanwhile):
                    self._save()
            if (stamp := _stamp_of(self._path)) != self._stamp:
                log.warning("%s was %s", self._path, "changed" if stamp else "deleted")
                self._load()

    def close(self) -> None:
        if self._closing.is_set():
            return
        self._closing.set()
        try:
            self._saver.join()
            self.sync()
        finally:
            self._lock.release()

    def _keep_saving(self) -> None:
        last_trouble, failed_on = "", None
        while not self._closing.wait(_CHECK_SECONDS):
            stamp = _stamp_of(self._path)
            is_due = time.monotonic() >= self._next_save
            # A damaged file is not read again until it changes.
            if is_due if stamp == self._stamp else stamp is None or stamp != failed_on:
                try:
                    self.sync()
                    last_trouble = ""
                except FileError as error:
                    if str(error) != last_trouble:
                        log.error("The learner is not saving: %s", error)
                    last_trouble, failed_on = str(error), stamp

    def _load(self) -> None:
        stamp = _stamp_of(self._path)
        self.tree = read_tree(self._path) if stamp else MoveTree()
        self._stamp, self._saved_moves = stamp, len(self.tree)
        if stamp is None:
            with suppress(_ChangedMeanwhile):
                self._save()

    def _save(self) -> None:
        started, moves = time.monotonic(), len(self.tree)
        lines = format_tree(self.tree)
        with replacing(self._path) as file:
            while chunk := b"".join(islice(lines, _LINES_AT_A_TIME)):
                file.write(chunk)
                if not self._closing.is_set():
                    # Python would otherwise make a move wait 5 ms for this thread.
                    time.sleep(0)
            # The slow part comes before the last look, so a deletion is not undone by the swap.
            file.flush()
            os.fsync(file.fileno())
            if _stamp_of(self._path) != self._stamp:
                raise _ChangedMeanwhile
            written = _stamp_of(file.fileno())
        self._stamp, self._saved_moves = written, moves
        self._next_save = time.monotonic() + _REST_FACTOR * (time.monotonic() - started)


def _stamp_of(file: Path | int) -> _Stamp:
    """What changes when a file does; None if there is none."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except FileNotFoundError:
        return None
    except OSError as error:
        raise FileError(f"cannot read {file}: {error.strerror}") from error
    return status.st_ino, status.st_size, status.st_mtime_ns
