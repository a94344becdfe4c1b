"""The process that made a held call, seen from outside.

It may change its memory at any moment. So what we read from it either serves only the log, or
is acted on by us; the kernel is never told to go ahead because of it.
"""

import ctypes
import os
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

assert sys.platform == "linux"

from dropfour_bots.isolation.linux.seccomp import HeldCall
from dropfour_bots.isolation.linux.system_calls import call

WORKING_FOLDER = -100

_LONGEST_PATH = 4096
_PAGE = 4096
_buffer = ctypes.create_string_buffer(_LONGEST_PATH)


class Caller:
    def __init__(self, held: HeldCall) -> None:
        self.held = held
        self.name = held.name
        self.arguments = held.arguments

    def number(self, index: int) -> int:
        """An argument that is a C int."""
        return ctypes.c_int(self.arguments[index]).value

    def read(self, address: int, size: int) -> bytes:
        """Fewer bytes, if its memory ends sooner."""
        first = min(size, _PAGE - address % _PAGE)
        theirs = struct.pack("4Q", address, first, (address + first) % 2**64, size - first)
        ours = struct.pack("2Q", ctypes.addressof(_buffer), size)
        count = call("process_vm_readv", self.held.thread, ours, 1, theirs, 2, 0)
        return ctypes.string_at(_buffer, count)

    def write(self, address: int, data: bytes) -> None:
        _buffer[: len(data)] = data  # type: ignore[call-overload]
        ours, theirs = (
            struct.pack("2Q", at, len(data)) for at in (ctypes.addressof(_buffer), address)
        )
        call("process_vm_writev", self.held.thread, ours, 1, theirs, 1, 0)

    def path(self, index: int, *, at: bool) -> str:
        """A path argument, made absolute. In an `at` call, the argument before is its folder."""
        address = self.arguments[index]
        text = self.read(address, _LONGEST_PATH).partition(b"\0")[0] if address else b""
        return self.absolute(os.fsdecode(text), self.number(index - 1) if at else WORKING_FOLDER)

    def absolute(self, path: str, folder: int = WORKING_FOLDER) -> str:
        own = f"/proc/{self.held.thread}"
        if path.startswith("/"):
            return re.sub(r"^/proc/(thread-)?self(?=/|$)", own, path)
        start = f"{own}/cwd" if folder == WORKING_FOLDER else f"{own}/fd/{folder}"
        return f"{start}/{path}" if path else start

    def flags_of(self, descriptor: int) -> int:
        """Those of one of its descriptors, as `open` takes them."""
        about = Path(f"/proc/{self.held.thread}/fdinfo/{descriptor}").read_bytes()
        return int(re.findall(rb"^flags:\s*(\d+)", about, re.MULTILINE)[0], 8)


@contextmanager
def closed(descriptor: int) -> Iterator[int]:
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def pinned(path: str, flags: int = 0) -> Iterator[tuple[str, str]]:
    """A name for the file that no renaming or link can redirect, and the file's real path."""
    with closed(os.open(path, os.O_PATH | flags)) as descriptor:
        name = f"/proc/self/fd/{descriptor}"
        yield name, os.readlink(name)  # noqa: PTH115
