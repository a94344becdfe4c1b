"""The back end for Windows: a bot in a job. Pipes cannot be polled there, so each has a thread."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from typing import IO

import psutil

assert sys.platform == "win32"

from dropfour_bots.isolation import usage
from dropfour_bots.isolation.news import Answered, Ending, News, Order, Printed
from dropfour_bots.isolation.programs import find_program, python_module
from dropfour_bots.isolation.stopwatch import Usage
from dropfour_bots.isolation.windows.job import Job

_CHUNK = 1 << 16
_CHUNKS_WAITING = 4
_CREATE_SUSPENDED = 0x4
_PATROL_SECONDS = 0.1
_READ_SECONDS = 0.05
_END_SECONDS = 3
# A job counts memory that is promised and never used, so its cap is only the backstop.
_COMMITTED_FACTOR = 2


class SpawnedBot:
    """See BackEnd in bot_process.py."""

    has_started = True

    def __init__(self, order: Order) -> None:
        self._memory_bytes = order["memory_mb"] << 20
        self._job = Job(_COMMITTED_FACTOR * self._memory_bytes)
        try:
            self._process = _start(order, self._job)
        except BaseException:
            self._job.close()
            raise
        self._news: Queue[News] = Queue(_CHUNKS_WAITING)
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._reading = threading.Condition()
        self._unread = 0
        self._paused: list[psutil.Process] = []
        self._was_killed = False
        self._readers = [
            _thread(self._read, self._process.stdout, Answered),
            _thread(self._read, self._process.stderr, Printed),
        ]
        _thread(self._write, self._process.stdin)
        self._watcher = _thread(self._watch)

    def usage(self) -> Usage:
        return usage.of_processes(self._job.pids())

    def write(self, data: bytes) -> None:
        with self._reading:
            self._unread += 1
        self._requests.put(data)

    def news(self, seconds: float) -> list[News] | None:
        # In short waits, since Ctrl-C does not interrupt one.
        with suppress(Empty):
            return [self._news.get(timeout=min(seconds, _PATROL_SECONDS))]
        return None

    def has_read_everything(self) -> bool:
        with self._reading:
            return self._reading.wait_for(lambda: not self._unread, _READ_SECONDS)

    def end_input(self) -> None:
        self._requests.put(None)

    def pause(self) -> None:
        # Suspensions add up, so none is made twice. One process may have started another meanwhile.
        seen = {process.pid for process in self._paused}
        while running := set(self._job.pids()) - seen:
            seen |= running
            for pid in running:
                with suppress(psutil.Error, OSError):
                    (process := psutil.Process(pid)).suspend()
                    self._paused.append(process)

    def resume(self) -> None:
        while self._paused:
            with suppress(psutil.Error, OSError):
                self._paused.pop().resume()

    def is_waiting(self) -> bool:
        return False

    def ask_for_stack(self) -> None:
        """Windows has no signal to ask with."""

    def kill(self) -> None:
        self._was_killed = True
        self._job.kill()

    def close(self) -> None:
        self.kill()
        self.end_input()
        # A thread that is waiting to pass on news would otherwise wait for ever.
        give_up = time.monotonic() + _END_SECONDS
        while self._watcher.is_alive() and time.monotonic() < give_up:
            self.news(0.001)
        self._job.close()

    def _read(self, pipe: IO[bytes], kind: type[Answered | Printed]) -> None:
        with pipe:
            while data := pipe.read(_CHUNK):
                self._news.put(kind(data))

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._requests.get()) is not None:
                pipe.write(data)
                os.fsync(pipe.fileno())  # On a pipe, this waits until all has been read.
                with self._reading:
                    self._unread -= 1
                    self._reading.notify()

    def _watch(self) -> None:
        ending = self._await_ending()
        self._job.kill()
        # Until its processes are gone, their folder cannot be removed.
        give_up = time.monotonic() + _END_SECONDS
        while self._job.pids() and time.monotonic() < give_up:
            time.sleep(0.005)
        for reader in self._readers:
            reader.join(_END_SECONDS)
        self._news.put(ending)

    def _await_ending(self) -> Ending:
        while sum(map(_resident_bytes, self._job.pids())) <= self._memory_bytes:
            with suppress(subprocess.TimeoutExpired):
                status = self._process.wait(_PATROL_SECONDS)
                return Ending(None if self._was_killed else status)
        return Ending(limit="memory_mb")


def _start(order: Order, job: Job) -> subprocess.Popen[bytes]:
    command, variables = order["command"], order["variables"]
    if command is None:
        command, variables = python_module([f"{__package__}.worker"], variables)
    program, *arguments = command
    process = subprocess.Popen(
        # Windows would look for the program in our folder, and not in the bot's.
        [find_program(program, Path(order["folder"])) or program, *arguments],
        cwd=order["folder"],
        env=variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        # Suspended, so that it starts nothing before it is in the job.
        creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
    )
    try:
        job.add(process.pid)
        psutil.Process(process.pid).resume()
    except BaseException:
        process.kill()
        raise
    return process


def _thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _resident_bytes(pid: int) -> int:
    with suppress(psutil.Error, OSError):
        return psutil.Process(pid).memory_info().rss
    return 0
