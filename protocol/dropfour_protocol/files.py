"""Where users' data lives, and how it is read and written safely."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

import platformdirs

from dropfour_protocol.errors import DropfourError

_MEGABYTE = 1 << 20
_SWAP_SECONDS = 1
_DRAFT = "dropfour-{}.partial"
_DRAFT_DIGITS = 12
# Unicode, and the code pages in which Windows saves text around the world.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
    *("cp1255", "cp1256", "cp1257", "cp874", "cp932", "cp949", "gb18030", "big5"),
)


class FileError(DropfourError):
    """A file cannot be read or written."""


class FileInUse(FileError):
    """Another process holds the file."""


def home() -> Path:
    """The folder for data, tokens, memories and logs, made on first use."""
    folder = Path(os.environ.get("DROPFOUR_HOME") or platformdirs.user_data_dir("dropfour"))
    folder = Path(os.path.expanduser(folder)).absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(
            f"cannot make {folder} ({error.strerror}); set DROPFOUR_HOME to a folder you can write"
        ) from error
    return folder


def read_text(path: Path | None, *, limit_mb: int) -> str:
    """Read a file as an editor or a spreadsheet saved it. Lines come back ending in `\\n`.

    With no path, it reads standard input.
    """
    return read_with_encoding(path, limit_mb=limit_mb)[0]


def read_with_encoding(path: Path | None, *, limit_mb: int) -> tuple[str, str]:
    """The text as `read_text` gives it, and the encoding in which to write it back."""
    name = path or "standard input"
    try:
        with open(path or 0, "rb", closefd=bool(path)) as file:
            data = file.read(limit_mb * _MEGABYTE + 1)
    except OSError as error:
        raise FileError(f"cannot read {name}: {error.strerror}") from error
    if len(data) > limit_mb * _MEGABYTE:
        raise FileError(f"{name} is larger than the limit of {limit_mb} MB")
    encoding = encoding_of(data)
    text = _decoded(data, encoding)
    if "\0" in text:
        raise FileError(f"{name} is not a text file; save it as plain text in UTF-8")
    return text, encoding


def decode_text(data: bytes) -> str:
    return _decoded(data, encoding_of(data))


def _decoded(data: bytes, encoding: str) -> str:
    text = data.decode(encoding, errors="replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """The name of Python's codec for the text in `data`."""
    import chardet  # Slow to import, and most processes read no text.

    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS, compat_names=False
    )
    # What follows ASCII in a stream, or is added to it, is UTF-8.
    return (found["encoding"] or "ascii").replace("ascii", "utf-8")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """Write a file so that a reader, or a crash, sees all of the old one or all of the new.

    Only its owner can read a `private` file. Any other gets the permissions that the umask allows.
    """
    target = path.resolve()
    mode = 0o600 if private else 0o666
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(target.parent)
        with _holding(
            target.with_name(_DRAFT.format(os.urandom(_DRAFT_DIGITS // 2).hex()))
        ) as draft:
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _swap(draft, target)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error


def make_private(path: Path) -> None:
    """Take every permission on a file or folder from all but its owner, if it exists."""
    try:
        with suppress(FileNotFoundError):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)
    except OSError as error:
        raise FileError(
            f"others can read {path}, and that cannot be changed ({error.strerror}); "
            "make it yours, or move it to a disk that has permissions"
        ) from error


def _remove_abandoned_drafts(folder: Path) -> None:
    """Remove the unfinished files that killed processes left. A living writer holds a lock."""
    for draft in folder.glob(_DRAFT.format("[0-9a-f]" * _DRAFT_DIGITS)):
        with suppress(OSError, FileError), _holding(draft):
            pass


@contextmanager
def _holding(draft: Path) -> Iterator[Path]:
    """Lock a draft's name, and afterwards remove the lock and whatever is left of the draft."""
    lock_file = FileLock.file_for(draft)
    with lock_file.open("a", encoding="utf-8") as lock:
        if not _take(lock):
            raise FileInUse(f"{draft} is being written")
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
            lock.close()
            with suppress(OSError):
                lock_file.unlink()


def _swap(draft: Path, target: Path) -> None:
    # Windows refuses while anyone has either file open, as a virus scanner does for a moment.
    give_up = time.monotonic() + _SWAP_SECONDS
    while sys.platform == "win32" and time.monotonic() < give_up:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.02)
    draft.replace(target)


def _take(lock: IO[str]) -> bool:
    """Lock an open file unless another holds it. The system frees it however this process ends."""
    from filelock import lock_descriptor  # Slow to import, and a bot's process locks nothing.

    return lock_descriptor(lock.fileno(), blocking=False)


class FileLock:
    """The sole right to write `path`, until `release` or the end of this process."""

    def __init__(self, path: Path, *, holder: str) -> None:
        # A file beside it, because `replacing` swaps the real one and a lock would go with it.
        target = path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.file_for(target).open("a+", encoding="utf-8")
        except OSError as error:
            raise FileError(f"cannot write beside {path}: {error.strerror}") from error
        # Windows lets nobody else read the locked byte, which is the first, so the name follows it.
        if not _take(self._file):
            with self._file:
                self._file.seek(1)
                other = self._file.read().strip() or "another process"
            raise FileInUse(f"{path} is in use by {other}; stop it, or name another file")
        self._file.truncate(0)
        print(f" {holder} (process {os.getpid()})", file=self._file, flush=True)

    @staticmethod
    def file_for(path: Path) -> Path:
        return path.with_name(f".{path.name}.lock")

    def release(self) -> None:
        self._file.close()
