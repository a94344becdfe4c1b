"""Files and folders, on disk or in an archive, read only when asked and only within limits."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePath
from typing import IO

from dropfour_protocol import DropfourError

ENTRY_MB = 200
ENTRY_FILES = 2_000
DEEPEST = 32
JOURNAL = "journal.jsonl"
TARBALL = ".tar.gz"

_CLUTTER = frozenset({"__macosx", "__pycache__", "thumbs.db", "desktop.ini"})
_ENVIRONMENT = "pyvenv.cfg"
_ENVIRONMENTS_OWN = frozenset({"bin", "scripts", "include", "lib", "lib64", "share"})
# A folder that holds one of these is a virtual environment, or a tournament's results.
_FOREIGN_MARKS = frozenset({_ENVIRONMENT, JOURNAL, f".{JOURNAL}.lock"})


class Unusable(DropfourError):
    """A submission cannot be an entrant. The text is for its row of the results."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        is_tarball = self.name.lower().endswith(TARBALL)
        return TARBALL if is_tarball else PurePath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return self.name[: len(self.name) - len(self.suffix)]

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
    """One on disk has a `location`, by which a file is found with no listing."""

    name: str
    lister: Callable[[], Iterable["File | Folder"]]
    location: Path | None = None

    @property
    def stem(self) -> str:
        return self.name

    @cached_property
    def items(self) -> list["File | Folder"]:
        """In order of name, less what systems and tools leave behind."""
        try:
            found = [item for item in self.lister() if not _is_clutter(item.name)]
        except OSError as error:
            raise Unusable(f"cannot read {self.name}: {error.strerror}") from error
        if any(item.name == _ENVIRONMENT for item in found):
            found = [item for item in found if item.name.lower() not in _ENVIRONMENTS_OWN]
        return sorted(found, key=lambda item: item.name)

    def readable(self) -> list["File | Folder"]:
        with suppress(Unusable):
            return self.items
        return []

    def enclosing(self) -> "Folder":
        """The same, as a class's: each folder in it is `enclosed`."""
        return Folder(self.name, lambda: map(enclosed, self.items))

    def find(self, path: PurePath) -> "File | Folder | None":
        if self.location:
            if path not in self._found and os.path.lexists(self.location / path):
                self._found[path] = on_disk(self.location / path)
            return self._found.get(path)
        item: File | Folder | None = self
        for part in path.parts:
            item = item.by_name.get(part) if isinstance(item, Folder) else None
        return item

    @cached_property
    def by_name(self) -> dict[str, "File | Folder"]:
        return {item.name: item for item in self.readable()}

    @cached_property
    def _found(self) -> dict[PurePath, "File | Folder"]:
        """Kept so that a folder which is found many times is listed once."""
        return {}


Item = File | Folder


def on_disk(path: Path, within: Path | None = None) -> Item:
    """A link that leads out of the folder `within` is left out of every listing."""

    def is_wanted(inner: Path) -> bool:
        is_outside = within and not Path(os.path.realpath(inner)).is_relative_to(within)
        return not (is_outside or is_foreign(inner))

    name = Path(os.path.abspath(path)).name  # noqa: PTH100
    if os.path.isdir(path):  # noqa: PTH112
        return Folder(
            name, lambda: [on_disk(p, within) for p in path.iterdir() if is_wanted(p)], path
        )
    # Opening a pipe would wait for ever.
    if os.path.isfile(path):  # noqa: PTH113
        return File(name, path.stat().st_size, lambda: path.open("rb"))
    return File(name, 0, _refuse)


def enclosed(item: Item) -> Item:
    """A student's folder without the links that lead out of it, as one to a rival's bot would."""
    if isinstance(item, Folder) and item.location:
        return on_disk(item.location, Path(os.path.realpath(item.location)))
    return item


def locate(path: Path) -> tuple[Folder, PurePath]:
    """The disk's root, and the way from there."""
    path = Path(os.path.abspath(path))  # noqa: PTH100
    return Folder("", list, Path(path.anchor)), path.relative_to(path.anchor)


def folder_of(name: str, files: Mapping[str, File]) -> Folder:
    """A folder that holds these files, each by its path. One that ends in a slash is a folder."""

    def items() -> list[Item]:
        found: list[Item] = []
        folders: dict[str, dict[str, File]] = {}
        for path, file in files.items():
            first, slash, rest = path.partition("/")
            if slash:
                folders.setdefault(first, {})[rest] = file
            elif first:
                found.append(replace(file, name=first))
        own = {name: inside for name, inside in folders.items() if not _is_foreign(inside)}
        return [*found, *map(folder_of, own, own.values())]

    return Folder(name, items)


def files_in(items: Iterable[Item]) -> dict[str, File]:
    """Every file by its path, if together they are few and small enough for one entry."""
    files: dict[str, File] = {}
    waiting = [(item.name, item) for item in items]
    size = folders = 0
    for path, item in waiting:
        if path.count("/") >= DEEPEST:
            raise Unusable(f"its folders are nested deeper than the limit of {DEEPEST}")
        if isinstance(item, Folder):
            if (folders := folders + 1) > ENTRY_FILES:
                raise Unusable(f"it holds more than the limit of {ENTRY_FILES:,} folders")
            waiting += [(f"{path}/{inner.name}", inner) for inner in item.items]
        elif len(files) == ENTRY_FILES:
            raise Unusable(f"it holds more than the limit of {ENTRY_FILES:,} files")
        elif (size := size + item.size) > ENTRY_MB << 20:
            raise Unusable(f"it unpacks to more than the limit of {ENTRY_MB} MB")
        else:
            files[path] = item
    return files


def shared_start(names: Iterable[str], separator: str = "/") -> str:
    """What all of them start with, up to and with its last `separator`."""
    columns = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    shared = takewhile(lambda parts: len(set(parts)) == 1, columns)
    return "".join(parts[0] + separator for parts in shared)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def is_foreign(path: Path) -> bool:
    is_marked = any(os.path.exists(path / mark) for mark in _FOREIGN_MARKS)  # noqa: PTH110
    return is_marked and _is_foreign([item.name for item in path.iterdir()])


def _is_foreign(names: Collection[str]) -> bool:
    """A student may have made a virtual environment of their own folder, or kept a journal."""
    has_code = any(name.endswith((".py", ".ipynb")) and "/" not in name for name in names)
    return not (has_code or _FOREIGN_MARKS.isdisjoint(names))


def _refuse() -> IO[bytes]:
    raise OSError("it is not an ordinary file")
