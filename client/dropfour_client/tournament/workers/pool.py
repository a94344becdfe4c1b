"""Workers from the outside. They start when needed, and end when their socket closes."""

import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from dropfour_client.lab.repeating import player_environment
from dropfour_client.tournament.workers.messages import (
    LENGTH,
    Bundle,
    Finished,
    FromWorker,
    Job,
    Need,
    News,
    frame,
)
from dropfour_protocol import DropfourError

_STOP_SECONDS = 20
_decode = msgspec.msgpack.Decoder(FromWorker).decode


class WorkerLost(DropfourError):
    """A worker stopped in the middle of a job, whose rest another may do."""


class WorkerHandle:
    def __init__(self) -> None:
        self._socket, far_end = socket.socketpair()
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.worker", str(far_end.fileno())],
                env=player_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )

    def run(self, job: Job, bundle: Callable[[str], bytes]) -> Iterator[News]:
        self._socket.sendall(frame(job))
        while True:
            message: FromWorker = _decode(self._read(*LENGTH.unpack(self._read(LENGTH.size))))
            if isinstance(message, Need):
                self._socket.sendall(frame(Bundle(bundle(message.digest))))
            elif not isinstance(message, Finished):
                yield message
            elif message.failure:
                raise WorkerLost(message.failure)
            else:
                return

    def dismiss(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.dismiss()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)
        self.process.kill()
        self.process.wait()
        self._socket.close()

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (piece := self._socket.recv(size - len(data))):
                raise WorkerLost("its process ended")
            data += piece
        return data


class Pool:
    """Threads share it, and each job that runs has a worker to itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[WorkerHandle] = []
        self._busy: set[WorkerHandle] = set()
        self._closed = False

    def run(self, job: Job, bundle: Callable[[str], bytes]) -> Iterator[News]:
        try:
            worker = self._take()
            try:
                yield from worker.run(job, bundle)
            except BaseException:
                worker.close()
                raise
            finally:
                with self._lock:
                    self._busy.remove(worker)
                    self._idle.append(worker)
        except OSError as error:
            raise WorkerLost(error.strerror or str(error)) from error

    def close_idle(self) -> None:
        with self._lock:
            workers, self._idle = self._idle, []
        _close(workers)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = [*self._idle, *self._busy]
        _close(workers)

    def _take(self) -> WorkerHandle:
        with self._lock:
            if self._closed:
                raise WorkerLost("the tournament has stopped")
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else WorkerHandle()
            self._busy.add(worker)
            return worker


def _close(workers: list[WorkerHandle]) -> None:
    for worker in workers:
        worker.dismiss()
    for worker in workers:
        worker.close()
