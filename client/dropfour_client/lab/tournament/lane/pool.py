"""Lanes from the outside. They start when needed, and end when their socket closes."""

import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from dropfour_client.lab.repeating import player_environment
from dropfour_client.lab.tournament.lane.talk import (
    LENGTH,
    Finished,
    FromLane,
    Job,
    Need,
    News,
    Parcel,
    frame,
)
from dropfour_protocol import DropfourError

_STOP_SECONDS = 20
_decode = msgspec.msgpack.Decoder(FromLane).decode


class LaneLost(DropfourError):
    """A lane stopped in the middle of a job, whose rest another may do."""


class _Lane:
    def __init__(self) -> None:
        self._socket, far_end = socket.socketpair()
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.process", str(far_end.fileno())],
                env=player_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )

    def run(self, job: Job, parcel: Callable[[str], bytes]) -> Iterator[News]:
        self._socket.sendall(frame(job))
        while True:
            message: FromLane = _decode(self._read(*LENGTH.unpack(self._read(LENGTH.size))))
            if isinstance(message, Need):
                self._socket.sendall(frame(Parcel(parcel(message.digest))))
            elif not isinstance(message, Finished):
                yield message
            elif message.failure:
                raise LaneLost(message.failure)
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
                raise LaneLost("its process ended")
            data += piece
        return data


class Pool:
    """Threads share it, and each job that runs has a lane to itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Lane] = []
        self._busy: set[_Lane] = set()
        self._closed = False

    def run(self, job: Job, parcel: Callable[[str], bytes]) -> Iterator[News]:
        try:
            lane = self._take()
            try:
                yield from lane.run(job, parcel)
            except BaseException:
                lane.close()
                raise
            finally:
                with self._lock:
                    self._busy.remove(lane)
                    self._idle.append(lane)
        except OSError as error:
            raise LaneLost(error.strerror or str(error)) from error

    def close_idle(self) -> None:
        with self._lock:
            lanes, self._idle = self._idle, []
        _close(lanes)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            lanes = [*self._idle, *self._busy]
        _close(lanes)

    def _take(self) -> _Lane:
        with self._lock:
            if self._closed:
                raise LaneLost("the tournament has stopped")
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().close()
            lane = self._idle.pop() if self._idle else _Lane()
            self._busy.add(lane)
            return lane


def _close(lanes: list[_Lane]) -> None:
    for lane in lanes:
        lane.dismiss()
    for lane in lanes:
        lane.close()
