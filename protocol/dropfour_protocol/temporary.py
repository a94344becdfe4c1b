"""Temporary folders. One that a killed process leaves is removed by the next to need one."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from dropfour_protocol.files import FileError, FileLock

_PREFIX = "dropfour-"
# The lock lies beside this, out of reach of the code that is given the folder.
_INNER = "tmp"
_LEAST_ROOM_BYTES = 1 << 20


@contextmanager
def private_folder() -> Iterator[Path]:
    """Removed afterwards, whatever outside code has made in it."""
    _remove_abandoned(tempfile.gettempdir())
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve() / _INNER
    try:
        lock = FileLock(folder, holder="Dropfour")
    except (OSError, FileError):  # As on a full disk. No later run would know it for abandoned.
        shutil.rmtree(folder.parent, ignore_errors=True)
        raise
    try:
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        _remove(folder, lock)


def temporary_trouble() -> str | None:
    """Why the temporary folder cannot take a small file just now, if it cannot."""
    try:
        with tempfile.TemporaryFile() as file:
            file.write(bytes(_LEAST_ROOM_BYTES))
    except OSError as error:
        return describe_temporary_failure(error.strerror)
    return None


def describe_temporary_failure(cause: object) -> str:
    folder = f"the temporary folder {tempfile.tempdir or ''}".rstrip()
    return f"cannot write in {folder} ({cause}); free some space, or name another with TMPDIR"


@cache
def _remove_abandoned(root: str) -> None:
    """The system drops a lock however its process ends, and a process id may be used again."""
    for outer in Path(root).glob(f"{_PREFIX}*"):
        with suppress(OSError, FileError):
            found, folder = outer.lstat(), outer / _INNER
            is_ours = sys.platform == "win32" or found.st_uid == os.getuid()
            # The inner folder is made only once its lock is held.
            is_locked = folder.is_dir() and FileLock.file_for(folder).is_file()
            if stat.S_ISDIR(found.st_mode) and is_ours and is_locked:
                _remove(folder, FileLock(folder, holder="Dropfour"))


def _remove(folder: Path, lock: FileLock) -> None:
    """If some of it must stay for now, so does its lock, for a later try."""
    with suppress(RecursionError):
        shutil.rmtree(folder, onerror=_remove_read_only)
    # Python gives up on folders that are nested a thousand deep, or that it cannot list.
    if sys.platform != "win32" and folder.exists() and shutil.which("rm"):
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)
    lock.release()
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)


def _remove_read_only(function: object, path: str, error: object) -> None:
    if sys.platform == "win32":
        with suppress(OSError):
            Path(path).chmod(stat.S_IWRITE)
            Path(path).unlink()
