"""Archives as folders, read only when asked and only within limits."""

import gzip
import io
import re
import tarfile
import weakref
import zipfile
import zlib
from contextlib import suppress
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, TypeGuard

from dropfour_bots.submissions.items import (
    DEEPEST,
    ENTRY_MB,
    TARBALL,
    File,
    Folder,
    Item,
    Unusable,
    folder_of,
)

ARCHIVE_FILES = 200_000
ALL_ENTRIES_MB = 4096

_TAR_SUFFIXES = (TARBALL, ".tgz", ".tar")
_GZIP_START = b"\x1f\x8b"
_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1
# Python unpacks the other methods with no bound on what one block may grow to.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def is_archive(item: Item) -> bool:
    return isinstance(item, File) and item.suffix in (".zip", *_TAR_SUFFIXES)


def is_loose(item: Item) -> TypeGuard[File]:
    """Whether it is a single file, and neither a folder nor an archive."""
    return not is_container(item)


def is_container(item: Item) -> bool:
    return isinstance(item, Folder) or is_archive(item)


def is_tar(item: Item) -> bool:
    return isinstance(item, File) and item.suffix in _TAR_SUFFIXES


def opened(item: Item, *, in_place: bool = False) -> Folder:
    """A folder as it is, or an archive as a folder. Only a file on disk can be read `in_place`."""
    if isinstance(item, Folder):
        return item
    members = _tar_members(item, in_place) if is_tar(item) else _zip_members(item, in_place)
    return folder_of(item.name, {_safe_path(item.name, path): file for path, file in members})


def _zip_members(item: File, in_place: bool) -> list[tuple[str, File]]:
    try:
        archive = zipfile.ZipFile(item.open() if in_place else io.BytesIO(item.read()))
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Unusable(f"{item.name} is damaged, or is not a zip; zip it again") from error
    # No member is read past the size that it declares.
    _require_within_limits(item, [info.file_size for info in archive.filelist])
    return [
        (_zip_name(info), File("", info.file_size, partial(_open, archive, info)))
        for info in archive.filelist
    ]


def _tar_members(item: File, in_place: bool) -> list[tuple[str, File]]:
    """A gzip can only be read from its start, so it is inflated once. Links lead nowhere."""
    inflated: IO[bytes] = TemporaryFile() if in_place else io.BytesIO()  # noqa: SIM115
    try:
        _inflate(item, inflated, ALL_ENTRIES_MB if in_place else ENTRY_MB)
        archive = tarfile.TarFile(fileobj=inflated, encoding="utf-8")
        weakref.finalize(archive, inflated.close)
        members = list(islice(archive, ARCHIVE_FILES + 1))
    except (tarfile.TarError, OSError, EOFError, ValueError, RecursionError, zlib.error) as error:
        inflated.close()
        raise Unusable(f"{item.name} is damaged, or is not a tar; pack it again") from error
    _require_within_limits(item, [member.size for member in members])
    files: dict[str, File] = {}
    for member in members:
        if member.isfile():
            files[member.name] = File("", member.size, partial(_open_tar, archive, member))
        elif member.isdir():
            files[f"{member.name}/"] = File("", 0, io.BytesIO)
        elif member.islnk() and member.linkname in files:
            files[member.name] = files[member.linkname]
    return list(files.items())


def _inflate(item: File, into: IO[bytes], limit_mb: int) -> None:
    with item.open() as packed:
        # Browsers inflate a download, and leave its name as it was.
        is_gzip = packed.read(2) == _GZIP_START
        packed.seek(0)
        stream = gzip.GzipFile(fileobj=packed) if is_gzip else packed
        while block := stream.read(1 << 20):
            if into.tell() >= limit_mb << 20:
                into.close()
                raise Unusable(f"{item.name} unpacks to more than the limit of {limit_mb:,} MB")
            into.write(block)
    into.seek(0)


def _open_tar(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    file = archive.extractfile(member)
    assert file is not None
    return file


def _require_within_limits(item: File, sizes: list[int]) -> None:
    if len(sizes) > ARCHIVE_FILES:
        raise Unusable(f"{item.name} holds more than the limit of {ARCHIVE_FILES:,} files")
    if sum(sizes) > ALL_ENTRIES_MB << 20:
        raise Unusable(f"{item.name} unpacks to more than the limit of {ALL_ENTRIES_MB:,} MB")


def _zip_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & _UTF8_NAMES:
        # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _safe_path(archive: str, path: str) -> str:
    path = path.replace("\\", "/")
    parts = path.split("/")
    if ".." in parts or re.match(r"/.|[A-Za-z]:/", path):
        raise Unusable(f"{archive} holds a path that leads out of it, {path[:80]!r}; zip it again")
    if len(parts) > 2 * DEEPEST:
        raise Unusable(f"{archive} has folders nested deeper than the limit of {DEEPEST}")
    # A folder's own member ends in an empty part.
    return "/".join([part for part in parts[:-1] if part not in ("", ".")] + parts[-1:])


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise OSError("it needs a password; zip it again without one")
    if info.compress_type not in _BOUNDED_METHODS:
        raise OSError("it is compressed in an unusual way; zip it again with Deflate")
    return archive.open(info)
