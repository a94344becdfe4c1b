"""The thread of a monitor that judges its bot's held calls."""

import errno
import os
import select
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

assert sys.platform == "linux"

from dropfour_bots.isolation.linux.caller import Caller
from dropfour_bots.isolation.linux.file_guard import FileGuard
from dropfour_bots.isolation.linux.seccomp import HeldCall, Listener
from dropfour_bots.isolation.news import Action, Confinement, Denied, Ending

_NEW_NAMESPACES, _CLONE_PARENT, _EXIT_SIGNAL = 0x7E020000, 0x8000, 0xFF
_SA_NOCLDWAIT, _SA_RESTART = 0x2, 0x10000000
_ACTION = struct.Struct("QI")
_MOST_DENIALS = 100


class Guard:
    """The bot is the process `group`. `tell` hears of denials, and `end` of a limit passed."""

    def __init__(
        self,
        listener: Listener,
        group: int,
        confinement: Confinement,
        tell: Callable[[Denied], None],
        end: Callable[[Ending], None],
    ) -> None:
        self._listener = listener
        self._group = group
        self._most_tasks = confinement["processes"]
        self._tasks = 1
        self._core = confinement["core"]
        self._tell = tell
        self._told: set[Denied] = set()
        self._end = end
        files = FileGuard(listener, confinement, self._is_own, self._tell_once)
        judges: dict[str, Callable[[Caller], int | None]] = {
            "open openat creat": files.open,
            "execve": files.run,
            "mkdir mkdirat rename renameat renameat2 link linkat unlink unlinkat": files.rearrange,
            "chmod fchmod fchmodat": files.change_mode,
            "utimensat": files.change_times,
            "connect": files.connect,
            "socket socketpair": lambda caller: self._refuse("network", errno.EACCES),
            "ptrace process_vm_readv process_vm_writev": lambda caller: self._refuse("trace"),
            "clone fork vfork": self._start_task,
            "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo": self._signal,
            "prlimit64": self._adjust,
            "sched_setaffinity": self._choose_cores,
            "setpriority sched_setattr sched_setparam sched_setscheduler": self._keep_priority,
            "rt_sigaction": self._hear_of_children,
        }
        self._judges = {name: judge for names, judge in judges.items() for name in names.split()}

    def serve(self) -> None:
        """Return once the bot has no process left. Until then, every held call waits for us."""
        waiting = select.poll()
        waiting.register(self._listener.descriptor, select.POLLIN)
        while waiting.poll()[0][1] != select.POLLHUP:
            with suppress(Exception):  # Mostly a caller that has been interrupted, or has gone.
                held = self._listener.receive()
                self._listener.answer(held, self._judge(held))

    def _judge(self, held: HeldCall) -> int | None:
        try:
            return self._judges[held.name](Caller(held))
        except OSError as error:
            return -(error.errno or errno.EACCES)
        except Exception as error:
            with suppress(OSError):
                os.write(2, f"Confinement could not judge {held.name}: {error!a}\n".encode())
            return -errno.EACCES

    def _start_task(self, caller: Caller) -> int | None:
        flags = caller.arguments[0] if caller.name == "clone" else 0
        if flags & (_NEW_NAMESPACES | _CLONE_PARENT) or flags & _EXIT_SIGNAL not in (
            0,
            signal.SIGCHLD,
        ):
            return -errno.EPERM
        # We do not see tasks end, so we count afresh only when there may be too many.
        if self._tasks >= self._most_tasks:
            self._tasks = sum(map(_threads, filter(self._is_own, psutil.pids())))
        if self._tasks >= self._most_tasks:
            self._end(Ending(limit="processes"))
            os.killpg(self._group, signal.SIGKILL)
            return -errno.EAGAIN
        self._tasks += 1
        # Only now, since a lone thread can use only one core, and is best left free to move.
        if self._core is not None:
            with suppress(OSError):
                os.sched_setaffinity(caller.held.thread, {self._core})
        return None

    def _choose_cores(self, caller: Caller) -> int | None:
        """A bot that is kept to one core only seems to succeed."""
        refusal = self._adjust(caller)
        return refusal if refusal or self._core is None else 0

    def _keep_priority(self, caller: Caller) -> int:
        """A change only seems to succeed, or a bot could starve itself and hold up its games."""
        return self._adjust(caller) or 0

    def _signal(self, caller: Caller) -> int | None:
        target = caller.number(0)
        number = caller.number(2 if "tg" in caller.name else 1)
        if target not in (0, -self._group) and not self._is_own(target):
            return self._refuse_unless_gone("signal", target)
        # One on its way as the bot is paused would undo the pause.
        return 0 if number == signal.SIGCONT else None

    def _adjust(self, caller: Caller) -> int | None:
        """Priorities, cores and resource limits."""
        if caller.name == "setpriority" and caller.number(0) != os.PRIO_PROCESS:
            return self._refuse("adjust")
        target = caller.number(caller.name == "setpriority")
        return (
            None
            if not target or self._is_own(target)
            else self._refuse_unless_gone("adjust", target)
        )

    def _hear_of_children(self, caller: Caller) -> None:
        """Amend what a bot does on SIGCHLD.

        A signal can cut a held call short, and a shell gives up when that call is a fork. And a
        child that nobody is to wait for takes its processor time with it, uncharged.
        """
        if action := caller.arguments[1]:
            with suppress(OSError, struct.error):
                handler, flags = _ACTION.unpack(caller.read(action, _ACTION.size))
                handler = signal.SIG_DFL if handler == signal.SIG_IGN else handler
                caller.write(action, _ACTION.pack(handler, flags & ~_SA_NOCLDWAIT | _SA_RESTART))

    def _is_own(self, task: int) -> bool:
        with suppress(OSError, OverflowError):
            return task > 0 and os.getpgid(task) == self._group
        return False

    def _refuse_unless_gone(self, action: Action, target: int) -> int:
        is_there = target == -1 or Path(f"/proc/{abs(target)}").exists()
        return self._refuse(action) if is_there else -errno.ESRCH

    def _refuse(self, action: Action, number: int = errno.EPERM) -> int:
        self._tell_once(Denied(action))
        return -number

    def _tell_once(self, denied: Denied) -> None:
        if denied not in self._told and len(self._told) < _MOST_DENIALS:
            self._told.add(denied)
            self._tell(denied)


def _threads(process: int) -> int:
    with suppress(OSError):
        return max(len(os.listdir(f"/proc/{process}/task")), 1)  # noqa: PTH208
    return 0
