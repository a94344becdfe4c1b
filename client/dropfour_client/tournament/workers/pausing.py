"""Stopping a bot while others play, so that a thread it left spinning takes no time from them."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import psutil


class Pauser:
    """An adapter gives its bot a process group, which we find by the folder that it works in."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._leader: psutil.Process | None = None
        self._is_paused = False

    def pause(self) -> None:
        if not self._is_paused:
            self._is_paused = True
            # A restarted bot is a new process.
            if not (self._leader and self._leader.is_running()):
                self._leader = self._find()
            self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self._signal(signal.SIGCONT)

    def _signal(self, number: int) -> None:
        if self._leader:
            with suppress(OSError):
                os.killpg(self._leader.pid, number)

    def _find(self) -> psutil.Process | None:
        # Newest first, which as a rule finds it at once.
        for pid in reversed(psutil.pids()):
            with suppress(psutil.Error, OSError):
                if os.getpgid(pid) == pid:
                    process = psutil.Process(pid)
                    is_inside = Path(process.cwd()).is_relative_to(self._folder)
                    if is_inside and any(one.pid == os.getpid() for one in process.parents()):
                        return process
        return None
