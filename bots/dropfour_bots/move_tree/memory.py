"""A tree that is kept in its file, behind the play."""

import logging
import os
import stat
import threading
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dropfour_bots.move_tree.text import format_tree, read_tree
from dropfour_bots.move_tree.tree import MoveTree
from dropfour_protocol.files import FileError, FileLock, replacing
from dropfour_protocol.rules import STANDARD, Rules

log = logging.getLogger(__name__)

_CHECK_SECONDS = 1.0
# After a save, the next waits this many times the processor time that it took.
_REST_FACTOR = 10
# About a tenth of a millisecond's work, which is as long as a move waits for the saver.
_LINES_AT_A_TIME = 128
# Long enough for a waiting thread to wake. With none, the saver would win the GIL back each time.
_PAUSE_SECONDS = 0.0002

_Stamp = tuple[int, int, int] | None


class _ChangedMeanwhile(Exception):
    """Abandons a save."""


def read_memory(path: Path, rules: Rules = STANDARD) -> MoveTree:
    """With no file, nothing has been learned yet."""
    return read_tree(path, rules) if _stamp_of(path) else MoveTree(rules)


class Memory:
    """Holds the file's lock, and saves `tree` from a thread of its own.

    The user's word is final: if the file is deleted or changed, `tree` follows it.
    """

    def __init__(self, path: Path, rules: Rules = STANDARD) -> None:
        self._path = path
        self._rules = rules
        self._closing = threading.Event()
        self._syncing = threading.Lock()
        _stamp_of(path)  # Refuses a folder or a device before a lock file is made beside it.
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
            if len(self.tree) != self._saved_moves:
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
        last_trouble, next_save = "", 0.0
        while not self._closing.wait(_CHECK_SECONDS):
            if time.monotonic() < next_save and os.access(self._path, os.F_OK):
                continue
            started = time.thread_time()
            try:
                self.sync()
                last_trouble = ""
            except FileError as error:
                if str(error) != last_trouble:
                    log.error("The learner is not saving: %s", error)
                last_trouble = str(error)
            next_save = time.monotonic() + _REST_FACTOR * (time.thread_time() - started)

    def _load(self) -> None:
        stamp = _stamp_of(self._path)
        self.tree = read_memory(self._path, self._rules)
        self._stamp, self._saved_moves = stamp, len(self.tree)
        if stamp is None:
            with suppress(_ChangedMeanwhile):
                self._save()

    def _save(self) -> None:
        moves = len(self.tree)
        lines = format_tree(self.tree)
        with replacing(self._path) as file:
            while chunk := b"".join(islice(lines, _LINES_AT_A_TIME)):
                file.write(chunk)
                self._require_untouched()
                if not self._closing.is_set():
                    time.sleep(_PAUSE_SECONDS)
            # The slow part comes before the last look, so a deletion is not undone by the swap.
            file.flush()
            os.fsync(file.fileno())
            self._require_untouched()
            written = _stamp_of(file.fileno())
        self._stamp, self._saved_moves = written, moves

    def _require_untouched(self) -> None:
        if _stamp_of(self._path) != self._stamp:
            raise _ChangedMeanwhile


def _stamp_of(file: Path | int) -> _Stamp:
    """What changes when a file does; None if there is none."""
    try:
        status = os.fstat(file) if isinstance(file, int) else file.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise FileError(f"cannot read {file}: {error.strerror}") from error
    if not stat.S_ISREG(status.st_mode):
        raise FileError(f"{file} is not a file; name one, as in learner:memory=mine.txt")
    return status.st_ino, status.st_size, status.st_mtime_ns
