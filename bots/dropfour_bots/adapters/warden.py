"""The process between a runner and its bot: `warden.py LIFELINE MEGABYTES KIND ARGUMENT...`.

It forks the bot, and kills it with all its descendants once the bot ends, passes its memory cap,
or the lifeline socket closes, as it does however the runner ends. Being a process of its own, it
acts whatever the bot is stuck in. Its last act is to write the reason to the lifeline.

It runs as a script and imports little, because it starts once for every bot.
"""

import os
import select
import signal
import sys
import time
from contextlib import suppress

STOPPED = "stopped"
OVER_MEMORY = "memory"

_LINUX = sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36
_MARK = "DROPFOUR_BOT_WARDEN"
_PATROL_MS = 50
_KILL_SECONDS = 3


class Family:
    """Our descendants. Each new process on the machine is looked at once, which keeps it cheap."""

    def __init__(self) -> None:
        self._seen = _all_processes()
        self._members: set[int] = set()

    def members(self, *, afresh: bool = False) -> set[int]:
        alive = _all_processes()
        unknown = alive if afresh else alive - self._seen
        parents = {pid: _parent(pid) for pid in unknown - {os.getpid()}}
        self._seen = alive
        self._members &= alive
        while born := {
            pid
            for pid in parents.keys() - self._members
            if parents[pid] == os.getpid() or parents[pid] in self._members
        }:
            self._members |= born
        return self._members

    def uses_more_than(self, limit: int) -> bool:
        members = self.members()
        if sum(map(_resident_bytes, members)) <= limit:
            return False
        # Forked workers share pages, and the quick sum counts those once for each.
        return len(members) == 1 or sum(map(_own_bytes, members)) > limit

    def kill(self) -> None:
        give_up = time.monotonic() + _KILL_SECONDS
        rounds = 0
        while time.monotonic() < give_up:
            members = self.members(afresh=rounds > 10)
            for pid in members:
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.001)
            if not _reap({}) and (_LINUX or not members):
                return
            rounds += 1


def _all_processes() -> set[int]:
    if _LINUX:
        return {int(name) for name in os.listdir("/proc") if name.isdigit()}  # noqa: PTH208
    import psutil

    return set(psutil.pids())


def _parent(pid: int) -> int | None:
    if _LINUX:
        # The command's name comes first, in brackets, and may itself hold spaces and brackets.
        fields = _read_proc(pid, "stat").rpartition(b")")[2].split()
        return int(fields[1]) if fields else None
    import psutil

    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        # Only Linux hands orphans to us. Elsewhere we know them by a variable that they inherit.
        if process.ppid() == 1 and process.environ().get(_MARK) == str(os.getpid()):
            return os.getpid()
        return process.ppid()
    return None


def _resident_bytes(pid: int) -> int:
    if _LINUX:
        fields = _read_proc(pid, "statm").split()
        return int(fields[1]) * os.sysconf("SC_PAGE_SIZE") if fields else 0
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def _own_bytes(pid: int) -> int:
    """Resident memory with shared pages divided among their users, where the system says."""
    _, found, rest = _read_proc(pid, "smaps_rollup").partition(b"\nPss:")
    return int(rest.split()[0]) * 1024 if found else _resident_bytes(pid)


def _read_proc(pid: int, name: str) -> bytes:
    with suppress(OSError), open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
        return file.read(4096)
    return b""


def _reap(statuses: dict[int, int]) -> bool:
    """Collect the children that have ended, and say whether any are left."""
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
    except ChildProcessError:
        return False
    return True


def _watch(bot: int, family: Family, lifeline: int, memory_limit: int) -> str:
    """Wait for a reason to end the family: STOPPED, OVER_MEMORY or the bot's exit status."""
    runner = os.getppid()
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda number, frame: None)
    events = select.poll()
    events.register(lifeline, select.POLLIN)
    events.register(signals, select.POLLIN)
    while True:
        statuses: dict[int, int] = {}
        _reap(statuses)
        if bot in statuses:
            return str(statuses[bot])
        ready = dict(events.poll(_PATROL_MS))
        # A fork of the runner would hold the lifeline open after the runner's death.
        if lifeline in ready or os.getppid() != runner:
            return STOPPED
        if signals in ready and set(os.read(signals, 256)) != {signal.SIGCHLD}:
            return STOPPED
        if family.uses_more_than(memory_limit):
            return OVER_MEMORY


def _become_the_bot(kind: str, arguments: list[str]) -> None:
    # A group of its own, so that a bot which signals its group spares the warden.
    os.setpgid(0, 0)
    if kind == "python":
        from dropfour_bots.adapters.host import serve

        serve(*map(int, arguments))
        return
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec would too.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(arguments[0], arguments)
    except OSError as error:
        sys.exit(f"cannot run {arguments[0]}: {error.strerror}; a script needs a good #! line")


def _main(lifeline: int, memory_mb: int, kind: str, arguments: list[str]) -> None:
    if _LINUX:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.environ[_MARK] = str(os.getpid())
    family = Family()
    bot = os.fork()
    if not bot:
        os.close(lifeline)
        _become_the_bot(kind, arguments)
        return
    try:
        reason = _watch(bot, family, lifeline, memory_mb << 20)
    finally:
        family.kill()
    with suppress(OSError):
        os.write(lifeline, reason.encode())
    os._exit(0)


if __name__ == "__main__":
    _main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:])
