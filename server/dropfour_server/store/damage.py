"""Finds damage without changing anything."""

import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

from dropfour_server.store.errors import Damaged, StorageError

# A larger file is read through beside the play, so that a start does not grow with history.
_READ_AT_START_BYTES = 16 * 2**20

# The parts of https://www.sqlite.org/fileformat.html that say how long a file should be.
_MAGIC = b"SQLite format 3\0"
_HEADER = struct.Struct(">16sHB9xI")  # Magic, page size, journal mode, pages.
_WAL_MODE = 2
_WAL_MAGIC = b"\x37\x7f\x06"
_WAL_HEADER = struct.Struct(">3s13x8s8x")  # Magic, salt.
_FRAME_HEADER = struct.Struct(">II8s8x")  # Page, the file's pages if it ends a commit, salt.

_POSTGRES_CORRUPTION = ("XX001", "XX002")


def is_damage(error: BaseException) -> bool:
    """Whether a driver's error says so."""
    is_sqlite = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT
    return is_sqlite or getattr(error, "sqlstate", None) in _POSTGRES_CORRUPTION


def check_before_opening(path: Path) -> bool:
    """Refuse what SQLite would serve, or destroy. Return whether every page was read."""
    wal, header, size = _wal_of(path), b"", 0
    has_wal = wal.is_file() and wal.stat().st_size > 0
    if path.is_file():
        with path.open("rb") as file:
            header, size = file.read(_HEADER.size), path.stat().st_size
    magic, page_bytes, mode, pages = _HEADER.unpack(header.ljust(_HEADER.size, b"\0"))
    if has_wal and (magic != _MAGIC or mode != _WAL_MODE):
        state = "another file" if size else "empty" if path.exists() else "missing"
        raise StorageError(
            f"{wal} holds the latest games of a database, but {path.name} is {state}; "
            f"put back the {path.name} that belongs with it, or move {wal.name} away"
        )
    if magic != _MAGIC:
        # SQLite would take a file of one byte for an empty database, and overwrite it.
        if size:
            raise StorageError(
                f"{path} is not a database, or its start is damaged; "
                "name a backup or another file with --db"
            )
        return True

    page_bytes = 65536 if page_bytes == 1 else max(page_bytes, 512)
    missing = range(size // page_bytes + 1, max(pages, -(-size // page_bytes)) + 1)
    # A kill while the log is being copied in leaves the file short, and the log has the rest.
    logged = _pages_in(wal, page_bytes) if has_wal else set()
    if not all(page in logged for page in missing):
        raise Damaged(str(path), f"it is cut {missing[-1] * page_bytes - size:,} bytes short")
    if size > _READ_AT_START_BYTES and not _mark_of(path).exists():
        return False
    check_pages(path, in_use=wal.exists())
    _mark_of(path).unlink(missing_ok=True)
    return True


def check_pages(path: Path, *, in_use: bool = True) -> None:
    # Either way it only reads; `immutable` also makes no files beside it.
    uri = f"{path.as_uri()}?{'mode=ro' if in_use else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        # Whoever next uses the database will meet any other error, and explain it.
        verdict = str(error) if is_damage(error) else "ok"
    if verdict != "ok":
        raise Damaged(str(path), verdict.splitlines()[-1])


def remember_damage(path: Path) -> None:
    """Make the next start read every page first, however many there are."""
    with suppress(OSError):
        _mark_of(path).touch()


def _pages_in(wal: Path, page_bytes: int) -> set[int]:
    """Raise Damaged for a log with a gap, since SQLite would drop all that follows in silence."""
    frame_bytes, pages = _FRAME_HEADER.size + page_bytes, set()
    has_gap, commits_after_gap = False, 0
    with wal.open("rb", buffering=0) as file:
        header = file.read(_WAL_HEADER.size)
        magic, salt = _WAL_HEADER.unpack(header.ljust(_WAL_HEADER.size, b"\0"))
        while len(frame := file.read(frame_bytes)) == frame_bytes:
            page, commit, frame_salt = _FRAME_HEADER.unpack_from(frame)
            pages.add(page)
            has_gap |= frame_salt != salt
            commits_after_gap += has_gap and frame_salt == salt and commit > 0
        file.seek(0)
        is_still = file.read(_WAL_HEADER.size) == header  # Or a running server has begun it anew.
    # A power cut may tear one commit, the last, which nobody has been told of.
    if is_still and (commits_after_gap > 1 or (pages and magic != _WAL_MAGIC)):
        raise Damaged(str(wal), "part of it is overwritten")
    return pages


def _wal_of(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f"{real.name}-wal")


def _mark_of(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f".{real.name}.damaged")
