"""A websocket that never waits, and cannot be made to hoard memory."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable

from websockets.asyncio.server import ServerConnection
from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.protocol import OPEN, Event

from dropfour_server import limits

log = logging.getLogger(__name__)

# The event loop keeps about this much beside each write that has to wait.
_BYTES_PER_WAITING_WRITE = 1024
_HEADER_BYTES = 2
_BINARY = Opcode.BINARY
_MESSAGE_OPCODES = (Opcode.BINARY, Opcode.TEXT)


class GuardedSocket(ServerConnection):
    """The library would buffer without bound for a peer that stops reading, and never drop it."""

    _reader: Callable[[bytes], bool] | None = None
    _waiting_writes: deque[int] | None = None
    _waiting_bytes = 0
    _control_frames = 0
    _counting_since = 0.0

    def write_frames(self, payloads: Iterable[bytes], *, as_text: bool) -> None:
        """Send now, in one system call, without waiting for the peer."""
        if self.protocol.state is OPEN and not self.transport.is_closing():
            send = self.protocol.send_text if as_text else self.protocol.send_binary
            for payload in payloads:
                send(payload)
            data = b"".join(self.protocol.data_to_send())
            self.transport.write(data)
            self._check_backlog(len(data))

    async def offer_frames(self, reader: Callable[[bytes], bool]) -> str | bytes:
        """Give `reader` each frame as it arrives, and return the first that it does not take.

        Waking a task for every frame would cost more than refereeing the move in it.
        """
        self._reader = reader
        try:
            return await self.recv()
        finally:
            self._reader = None

    def process_event(self, event: Event) -> None:
        if self._reader is not None and type(event) is Frame:
            if event.opcode is _BINARY and event.fin and self._reader(bytes(event.data)):
                return
            if event.opcode in DATA_OPCODES:
                self._reader = None  # Later frames must not overtake this one.
        super().process_event(event)
        # The library answers pings and joins fragments by itself, beyond the reach of our points.
        if type(event) is Frame and event.opcode not in _MESSAGE_OPCODES:
            if (now := time.monotonic()) - self._counting_since > 1:
                self._control_frames, self._counting_since = 0, now
            self._control_frames += 1
            if self._control_frames > limits.CONTROL_FRAMES_PER_SECOND:
                self._drop("it floods pings or fragments")
            self._check_backlog(len(event.data) + _HEADER_BYTES)

    def _check_backlog(self, written: int) -> None:
        if not (unread := self.transport.get_write_buffer_size()):
            self._waiting_writes, self._waiting_bytes = None, 0
            return
        # A backlog need never be empty to be moving: on some loops, every write waits a little.
        sizes = self._waiting_writes = self._waiting_writes or deque()
        sizes.append(written)
        self._waiting_bytes += written
        while self._waiting_bytes - sizes[0] >= unread:
            self._waiting_bytes -= sizes.popleft()
        if unread + len(sizes) * _BYTES_PER_WAITING_WRITE > limits.UNREAD_BYTES:
            self._drop("it has stopped reading")

    def _drop(self, why: str) -> None:
        if not self.transport.is_closing():
            log.warning("Dropped a connection from %s: %s", self.remote_address[0], why)
            self.transport.abort()
