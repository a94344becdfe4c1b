"""Files and folders, on disk or in a zip, read only when asked and only within limits."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO

from dropfour_client.tournament.journal import JOURNAL
from dropfour_protocol import DropfourError

ENTRY_MB = 200
ENTRY_FILES = 2_000
ZIP_FILES = 200_000
ALL_ENTRIES_MB = 4096
DEEPEST = 32

_CLUTTER = frozenset({"__macosx", "__pycache__", "thumbs.db", "desktop.ini"})
# A folder that holds one of these is a virtual environment, or a tournament's results.
_FOREIGN_MARKS = frozenset({"pyvenv.cfg", JOURNAL, f".{JOURNAL}.lock"})
_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1
# Python unpacks the other methods with no bound on what one block may grow to.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

_Member = tuple[list[str], zipfile.ZipInfo]


class Unusable(DropfourError):
    """A submission cannot be an entrant. The text is for its row of the results."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def read(self, most: int | None = None) -> bytes:
        if most is None and self.size > ENTRY_MB << 20:
            raise Unusable(f"{self.name} is larger than the limit of {ENTRY_MB} MB")
        try:
            with self.open() as file:
                return file.read(self.size if most is None else most)
        except Exception as error:  # A damaged zip raises errors of many kinds.
            cause = getattr(error, "strerror", None) or error
            raise Unusable(f"cannot read {self.name}: {cause}") from error


@dataclass(frozen=True)
class Folder:
    name: str
    lister: Callable[[], Iterable["File | Folder"]]

    @cached_property
    def items(self) -> list["File | Folder"]:
        """In order of name, less what systems and tools leave behind."""
        try:
            found = [item for item in self.lister() if not _is_clutter(item.name)]
        except OSError as error:
            raise Unusable(f"cannot read {self.name}: {error.strerror}") from error
        return sorted(found, key=lambda item: item.name)


Item = File | Folder


def on_disk(path: Path) -> Item:
    name = Path(os.path.abspath(path)).name  # noqa: PTH100
    if os.path.isdir(path):  # noqa: PTH112
        return Folder(name, lambda: [on_disk(p) for p in path.iterdir() if not is_foreign(p)])
    # Opening a pipe would wait for ever.
    if os.path.isfile(path):  # noqa: PTH113
        return File(name, path.stat().st_size, lambda: path.open("rb"))
    return File(name, 0, partial(_refuse, "it is not an ordinary file"))


def is_zip(item: Item) -> bool:
    return isinstance(item, File) and item.suffix == ".zip"


def opened(item: Item, *, in_place: bool = False) -> Folder:
    """A folder as it is, or a zip as a folder. Only a zip on disk can be read `in_place`."""
    if isinstance(item, Folder):
        return item
    try:
        archive = zipfile.ZipFile(item.open() if in_place else io.BytesIO(item.read()))
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Unusable(f"{item.name} is damaged, or is not a zip; zip it again") from error
    if len(archive.filelist) > ZIP_FILES:
        raise Unusable(f"{item.name} holds more than the limit of {ZIP_FILES:,} files")
    # No member is read past the size that it declares.
    if sum(info.file_size for info in archive.filelist) > ALL_ENTRIES_MB << 20:
        raise Unusable(f"{item.name} unpacks to more than the limit of {ALL_ENTRIES_MB:,} MB")
    members = [(_parts(item.name, info), info) for info in archive.filelist]
    return Folder(item.name, partial(_zip_items, archive, members))


def beside(path: Path) -> list[Item]:
    """What shares its folder, as far as that can be read."""
    with suppress(Unusable):
        return opened(on_disk(path.parent)).items
    return []


def files_in(items: Iterable[Item]) -> dict[str, File]:
    """Every file by its path, if together they are few and small enough for one entry."""
    files: dict[str, File] = {}
    waiting = [(item.name, item) for item in items]
    size = 0
    for path, item in waiting:
        if len(waiting) > ENTRY_FILES:
            raise Unusable(f"it holds more than the limit of {ENTRY_FILES:,} files")
        if path.count("/") >= DEEPEST:
            raise Unusable(f"its folders are nested deeper than the limit of {DEEPEST}")
        if isinstance(item, Folder):
            waiting += [(f"{path}/{inner.name}", inner) for inner in item.items]
        elif (size := size + item.size) > ENTRY_MB << 20:
            raise Unusable(f"it unpacks to more than the limit of {ENTRY_MB} MB")
        else:
            files[path] = item
    return files


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def is_foreign(path: Path) -> bool:
    return any(os.path.exists(path / mark) for mark in _FOREIGN_MARKS)  # noqa: PTH110


def _refuse(cause: str) -> IO[bytes]:
    raise OSError(cause)


def _parts(archive: str, info: zipfile.ZipInfo) -> list[str]:
    path = info.filename
    if not info.flag_bits & _UTF8_NAMES:
        # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    path = path.replace("\\", "/")
    parts = path.split("/")
    if ".." in parts or re.match(r"/.|[A-Za-z]:/", path):
        raise Unusable(f"{archive} holds a path that leads out of it, {path[:80]!r}; zip it again")
    if len(parts) > 2 * DEEPEST:
        raise Unusable(f"{archive} has folders nested deeper than the limit of {DEEPEST}")
    # A folder's own member ends in an empty part.
    return [part for part in parts[:-1] if part not in ("", ".")] + parts[-1:]


def _zip_items(archive: zipfile.ZipFile, members: list[_Member]) -> list[Item]:
    items: list[Item] = []
    folders: dict[str, list[_Member]] = {}
    for (name, *rest), info in members:
        if rest:
            folders.setdefault(name, []).append((rest, info))
        elif name:
            items.append(File(name, info.file_size, partial(_open_member, archive, info)))
    return items + [
        Folder(name, partial(_zip_items, archive, inside))
        for name, inside in folders.items()
        if not any(parts[0] in _FOREIGN_MARKS for parts, _ in inside)
    ]


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        return _refuse("it needs a password; zip it again without one")
    if info.compress_type not in _BOUNDED_METHODS:
        return _refuse("it is compressed in an unusual way; zip it again with Deflate")
    return archive.open(info)
