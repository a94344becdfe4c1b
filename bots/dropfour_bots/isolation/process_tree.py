"""Every process descended from this one, even those that change session or lose their parent."""

import ctypes
import itertools
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

import psutil

assert sys.platform != "win32"

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_MARK = "DROPFOUR_BOT_MONITOR"
_KILL_SECONDS = 3
_QUICK_ROUNDS = 10
_EXEC_SECONDS = 1

_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


class ProcessTree:
    """Make it before forking. Each new process on the machine is looked at once, to be cheap."""

    def __init__(self) -> None:
        if _prctl:
            _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        os.environ[_MARK] = str(os.getpid())
        self._seen = set(psutil.pids())
        self._members: dict[int, psutil.Process] = {}
        # In the middle of exec, a process shows no environment. Each is retried until its time.
        self._unread: dict[int, float] = {}

    @property
    def pids(self) -> list[int]:
        """The members at the last scan."""
        return list(self._members)

    def scan(self, *, afresh: bool = False) -> None:
        alive, now = set(psutil.pids()), time.monotonic()
        new = dict.fromkeys(alive - self._seen, now + _EXEC_SECONDS) | self._unread
        unknown = (alive if afresh else alive & new.keys()) - {os.getpid()}
        self._seen = alive
        self._members = {pid: one for pid, one in self._members.items() if pid in alive}
        blank: set[int] = set()
        parents = dict(_with_parents(unknown, blank))
        self._unread = {pid: until for pid, until in new.items() if pid in blank and now < until}
        while born := [
            process
            for process, parent in parents.items()
            if process.pid not in self._members
            and (parent == os.getpid() or parent in self._members)
        ]:
            self._members |= {process.pid: process for process in born}

    def outside_group(self, group: int) -> list[int]:
        """The members at the last scan that are not in this process group."""
        strays = []
        for pid in self._members:
            with suppress(OSError):
                strays += [pid] if os.getpgid(pid) != group else []
        return strays

    def uses_more_than(self, limit: int) -> bool:
        """Whether the members at the last scan do so now."""
        members = self._members.values()
        if sum(map(_resident_bytes, members)) <= limit:
            return False
        # Forked workers share pages, and the quick sum counts those once for each.
        return len(members) == 1 or sum(map(_own_bytes, members)) > limit

    def kill(self) -> None:
        give_up = time.monotonic() + _KILL_SECONDS
        for rounds in itertools.count(1):
            # A process whose parent died just as we looked is found only by looking again.
            self.scan(afresh=rounds > _QUICK_ROUNDS)
            for process in self._members.values():
                with suppress(psutil.Error):
                    process.kill()
            time.sleep(0.001 * rounds)
            may_be_orphans = not _prctl and (self._members or self._unread)
            if not (reap() or may_be_orphans) or time.monotonic() > give_up:
                return


def reap() -> bool:
    """Collect the children that have ended, and say whether any are left."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def die_with_parent() -> None:
    """Where the system can, end this process even if its monitor is killed outright."""
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def _with_parents(pids: Iterable[int], blank: set[int]) -> Iterator[tuple[psutil.Process, int]]:
    """Those that show no environment are added to `blank`."""
    me = os.getpid()
    for pid in pids:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            # Only Linux hands orphans to us. Elsewhere, a session or a variable gives them away.
            is_ours = not _prctl and (os.getsid(pid) == me or _mark_on(process, blank) == str(me))
            yield process, me if is_ours else process.ppid()


def _mark_on(process: psutil.Process, blank: set[int]) -> str | None:
    with suppress(psutil.AccessDenied):
        if environment := process.environ():
            return environment.get(_MARK)
        blank.add(process.pid)
    return None


def _resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _own_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return int(getattr(memory, "pss", memory.uss))
    return _resident_bytes(process)
