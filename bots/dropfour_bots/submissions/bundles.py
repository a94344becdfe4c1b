"""An entry's files as one string of bytes, which a worker on any machine can unpack."""

import codecs
import hashlib
import re
import threading
from collections.abc import Mapping
from io import SEEK_END
from pathlib import Path
from typing import IO

import msgspec

from dropfour_bots.isolation.programs import is_program, storable
from dropfour_bots.submissions.archives import ALL_ENTRIES_MB
from dropfour_bots.submissions.items import File, Unusable
from dropfour_protocol import DropfourError

_LONGEST_NAME_BYTES = 200


class BundleStore:
    """Keeps them in `file`, so that edits to a submission meanwhile change nothing."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, tuple[int, int]] = {}
        self._packed = 0
        self._position = threading.Lock()

    def add(self, files: Mapping[str, File], spec: str) -> str:
        """Return a digest of the files and of the SPEC that runs them."""
        self._packed += sum(file.size for file in files.values())
        if self._packed > ALL_ENTRIES_MB << 20:
            raise DropfourError(
                f"the entries unpack to more than the limit of {ALL_ENTRIES_MB:,} MB in all; "
                "take out the largest"
            )
        bundle = pack(files)
        digest = hashlib.sha256(ascii(spec).encode())
        digest.update(bundle)
        key = digest.hexdigest()[:16]
        try:
            with self._position:
                self._places[key] = self._file.seek(0, SEEK_END), len(bundle)
                self._file.write(bundle)
                self._file.flush()
        except OSError as error:
            raise DropfourError(
                f"cannot copy the entries: {error.strerror}; set TMPDIR to a folder with room"
            ) from error
        return key

    def read(self, digest: str) -> bytes:
        """Safe on any thread."""
        start, size = self._places[digest]
        with self._position:
            self._file.seek(start)
            return self._file.read(size)


def pack(files: Mapping[str, File]) -> bytes:
    return msgspec.msgpack.encode({portable(path): files[path].read() for path in sorted(files)})


def unpack(bundle: bytes, folder: Path, *, replacing: bool = False) -> list[str]:
    """Return the files' paths. Unless it is `replacing` files, it expects to meet none."""
    files = msgspec.msgpack.decode(bundle, type=dict[str, bytes])
    for name, data in files.items():
        path, data = folder.joinpath(*map(storable, name.split("/"))), _runnable(name, data)
        if name.lower().endswith(".py") and path.relative_to(folder).as_posix() != name:
            raise Unusable(f"this system allows no file to be called {name}; rename it")
        if not replacing and path.is_file() and path.read_bytes() != data:
            raise Unusable(
                f"this system takes {name} and {path.resolve().name} for one name; rename one"
            )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            raise Unusable(f"a file and a folder share a name in {name}; rename one") from error
        # Most zips lose the permission to run.
        if is_program(name, data):
            path.chmod(0o700)
    return list(files)


def _runnable(name: str, data: bytes) -> bytes:
    """A script as Windows saves it names an interpreter that does not exist, such as `sh\\r`."""
    script = data.removeprefix(codecs.BOM_UTF8)
    if not (script.startswith(b"#!") or name.endswith(".sh")):
        return data
    return script.replace(b"\r\n", b"\n") if re.match(rb"[^\n]*\r\n", script) else script


def portable(path: str) -> str:
    """The path as any file system takes it. A long name keeps its end, and so its suffix."""
    parts = (part.encode(errors="replace")[-_LONGEST_NAME_BYTES:] for part in path.split("/"))
    return "/".join(part.decode(errors="ignore") for part in parts)
