"""Archives as folders, read only when asked and only within limits."""

import io
import re
import zipfile
from contextlib import suppress
from functools import partial
from typing import IO

from dropfour_bots.submissions.items import DEEPEST, File, Folder, Item, Unusable, folder_of

ARCHIVE_FILES = 200_000
ALL_ENTRIES_MB = 4096

_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1
# Python unpacks the other methods with no bound on what one block may grow to.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def is_archive(item: Item) -> bool:
    return isinstance(item, File) and item.suffix == ".zip"


def opened(item: Item, *, in_place: bool = False) -> Folder:
    """A folder as it is, or an archive as a folder. Only a file on disk can be read `in_place`."""
    if isinstance(item, Folder):
        return item
    try:
        archive = zipfile.ZipFile(item.open() if in_place else io.BytesIO(item.read()))
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Unusable(f"{item.name} is damaged, or is not a zip; zip it again") from error
    if len(archive.filelist) > ARCHIVE_FILES:
        raise Unusable(f"{item.name} holds more than the limit of {ARCHIVE_FILES:,} files")
    # No member is read past the size that it declares.
    if sum(info.file_size for info in archive.filelist) > ALL_ENTRIES_MB << 20:
        raise Unusable(f"{item.name} unpacks to more than the limit of {ALL_ENTRIES_MB:,} MB")
    members = {
        _safe_path(item.name, _zip_name(info)): File(
            "", info.file_size, partial(_open, archive, info)
        )
        for info in archive.filelist
    }
    return folder_of(item.name, members)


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
