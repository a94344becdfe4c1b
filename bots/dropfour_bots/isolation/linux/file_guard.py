"""Held calls on files. Landlock rules on most, and we only tell the author what it will deny.

The rest we make for the bot: those that Landlock ignores, if the file is the bot's own, and those
on /dev/shm, for which it gets a private folder.
"""

import errno
import os
import re
import socket
import stat
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

assert sys.platform == "linux"

from dropfour_bots.isolation.linux.caller import Caller, closed, pinned
from dropfour_bots.isolation.linux.seccomp import Listener
from dropfour_bots.isolation.linux.system_calls import call
from dropfour_bots.isolation.news import Action, Confinement, Denied

_SHARED = re.compile(r"/dev/shm/(?!\.\.?$)([^/]+)")
_ABOUT_A_PROCESS = re.compile(r"/proc/(\d+)/(stat|statm|status|maps|cmdline|cgroup|mountinfo)")
# Libraries try these in passing, and do without.
_UNREMARKABLE = re.compile(
    r"/(sys|proc/sys)/|/proc/[a-z]|/dev/tty$|.*/__pycache__\b|(/var)?/run/(nscd|systemd)/"
    r"|/etc/(passwd|group|nsswitch.conf|host.conf|hosts|resolv.conf|gai.conf)$|/tmp/hsperfdata_"
)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_LONGEST_TOLD = 500
_NO_FOLLOW = 0x100
_TIMES_BYTES, _ADDRESS_BYTES = 32, 110


class FileGuard:
    """A method returns the call's result, or None to let the kernel make the call."""

    def __init__(
        self,
        listener: Listener,
        confinement: Confinement,
        is_own_process: Callable[[int], bool],
        tell: Callable[[Denied], None],
    ) -> None:
        self._listener = listener
        self._is_own_process = is_own_process
        self._tell = tell
        self._shared = Path(confinement["shared"])
        self._own = _as_prefixes([*confinement["writable"], confinement["shared"]])
        self._writable = self._own + _as_prefixes(confinement["devices"])
        self._readable = self._writable + _as_prefixes(confinement["readable"])
        self._withheld = _as_prefixes(confinement["withheld"])
        self._listable = _as_prefixes(confinement["listable"])

    def open(self, caller: Caller) -> int | None:
        at = caller.name == "openat"
        flags = os.O_CREAT | os.O_WRONLY if caller.name == "creat" else caller.number(1 + at)
        if flags & os.O_TRUNC and flags & os.O_ACCMODE not in (os.O_WRONLY, os.O_RDWR):
            return -errno.EACCES  # Before Linux 6.2, Landlock would take it for reading.
        try:
            path = caller.path(at, at=at)
        except OSError:
            return None
        if shared := self._in_shared_folder(path):
            kept = flags & (os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC)
            return self._give(caller, os.open(shared, kept, 0o600), flags)
        if (about := _ABOUT_A_PROCESS.fullmatch(path)) and self._is_own_process(int(about[1])):
            return self._give(caller, os.open(path, os.O_RDONLY), flags)
        if not flags & os.O_PATH:
            self._foresee("write" if flags & _WRITING else "read", path)
        return None

    def run(self, caller: Caller) -> None:
        with suppress(OSError):
            self._foresee("read", caller.path(0, at=False))

    def rearrange(self, caller: Caller) -> int | None:
        """Making, removing, renaming and linking."""
        at = caller.name.endswith(("at", "at2"))
        places = [at, 1 + 2 * at] if caller.name.startswith(("link", "rename")) else [at]
        try:
            paths = [caller.path(index, at=at) for index in places]
        except OSError:
            return None
        shared = list(filter(None, map(self._in_shared_folder, paths)))
        if len(shared) == len(paths) and caller.name.startswith("link"):
            os.link(*shared)
        elif shared and caller.name.startswith("unlink"):
            shared[0].unlink()
        else:
            for path in paths:
                if not (caller.name.startswith("mkdir") and os.path.lexists(path)):
                    self._foresee("write", path)
            return None
        return 0

    def change_mode(self, caller: Caller) -> int:
        at = caller.name == "fchmodat"
        is_open = caller.name == "fchmod"
        path = caller.absolute("", caller.number(0)) if is_open else caller.path(at, at=at)
        with pinned(path) as (name, real):
            self._require_own("write", real)
            # A folder stays open to the monitor, which measures it.
            Path(name).chmod(caller.number(1 + at) & 0o777 | stat.S_IRWXU * Path(name).is_dir())
        return 0

    def change_times(self, caller: Caller) -> int:
        _, named, address, *_ = caller.arguments
        times = address and caller.read(address, _TIMES_BYTES).ljust(_TIMES_BYTES, b"\0")
        flags = os.O_NOFOLLOW if named and caller.number(3) & _NO_FOLLOW else 0
        with pinned(caller.path(1, at=True), flags) as (name, real):
            self._require_own("write", real)
            return call("utimensat", -1, name.encode(), times, 0)

    def connect(self, caller: Caller) -> int:
        """Only to a socket in its own folders, such as that of a multiprocessing.Manager.

        We connect a new socket, which takes the place of the caller's. To borrow the caller's own
        would need pidfd_getfd, which Docker refuses.
        """
        address = caller.read(caller.arguments[1], min(max(caller.number(2), 0), _ADDRESS_BYTES))
        family = struct.pack("H", socket.AF_UNIX)
        path = os.fsdecode(address[2:].partition(b"\0")[0])
        if not (address.startswith(family) and path):
            self._tell(Denied("network"))
            return -errno.EACCES
        number = caller.number(0)
        flags = caller.flags_of(number)
        with pinned(caller.absolute(path)) as (name, real), socket.socket(socket.AF_UNIX) as new:
            self._require_own("connect", real)
            new.setblocking(not flags & os.O_NONBLOCK)
            new.connect(name)
            self._listener.give(caller.held, new.fileno(), flags & os.O_CLOEXEC, replacing=number)
        return 0

    def _in_shared_folder(self, path: str) -> Path | None:
        """The bot cannot write there itself, so no link leads out of it."""
        return self._shared / match[1] if (match := _SHARED.fullmatch(path)) else None

    def _give(self, caller: Caller, descriptor: int, flags: int) -> int:
        with closed(descriptor):
            return self._listener.give(caller.held, descriptor, flags & os.O_CLOEXEC)

    def _require_own(self, action: Action, real: str) -> None:
        if not f"{real}/".startswith(self._own):
            self._deny(action, real)
            raise PermissionError(errno.EACCES, real)

    def _foresee(self, action: Action, path: str) -> None:
        allowed = self._writable if action == "write" else self._readable
        if path.startswith(allowed) and "/.." not in path:
            return
        if _UNREMARKABLE.match(path) and not f"{path}/".startswith(self._withheld):
            return
        with suppress(OSError):
            if action == "write" and not os.path.lexists(path):
                with pinned(os.path.dirname(path.rstrip("/"))) as (_, folder):  # noqa: PTH120
                    real = str(Path(folder, Path(path).name))
            else:
                with pinned(path) as (_, real):
                    pass
            is_listed = f"{real}/".startswith(self._listable) and Path(real).is_dir()
            # A pipe has no path.
            if real.startswith("/") and not (f"{real}/".startswith(allowed) or is_listed):
                self._deny(action, real)

    def _deny(self, action: Action, real: str) -> None:
        process = re.match(r"/proc/(\d+)", real)
        if action == "read" and f"{real}/".startswith(self._withheld):
            self._tell(Denied("solver"))
        elif not (_UNREMARKABLE.match(real) or (process and self._is_own_process(int(process[1])))):
            self._tell(Denied(action, real[:_LONGEST_TOLD].encode(errors="replace").decode()))


def _as_prefixes(paths: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{path.rstrip('/')}/" for path in paths)
