"""A peer on a real socket: its outbox, its waiting requests and its share of the server."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable

from dropfour_protocol import codec
from dropfour_protocol.messages import MAX_BATCH, Error, ToPlayer
from dropfour_server import limits
from dropfour_server.gateway.guarded_socket import GuardedSocket
from dropfour_server.refusal import Refusal
from dropfour_server.services.peer import ServicePeer
from dropfour_server.store.engines import StorageError

log = logging.getLogger(__name__)

_POLICY_VIOLATION = 1008


class Outboxes:
    """Flushes every outbox that has mail, once per turn of the event loop."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._with_mail: list[SocketPeer] = []

    def flush_soon(self, peer: "SocketPeer") -> None:
        if not self._with_mail:
            self._loop.call_soon(self.flush)
        self._with_mail.append(peer)

    def flush(self) -> None:
        peers, self._with_mail = self._with_mail, []
        for peer in peers:
            peer.flush()


class SocketPeer(ServicePeer):
    def __init__(self, socket: GuardedSocket, address: str | None, outboxes: Outboxes) -> None:
        super().__init__(connected_at=time.monotonic())
        self.address = address
        self._socket = socket
        self._outboxes = outboxes
        self._outbox: list[ToPlayer] = []
        self._requests: deque[Callable[[], Awaitable[None]]] | None = None
        self._answering: asyncio.Task[None] | None = None
        self.closing: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        return self._socket.transport.get_write_buffer_size() > 0

    def send(self, message: ToPlayer) -> None:
        if not self._outbox:
            self._outboxes.flush_soon(self)
        self._outbox.append(message)
        if type(message) is Error and message.fatal:
            self.close(message.code)

    def send_frame(self, frame: bytes) -> None:
        self.flush()
        self._socket.write_frames([frame])

    def flush(self) -> None:
        outbox, self._outbox = self._outbox, []
        if self.batches and len(outbox) > 1:
            starts = range(0, len(outbox), MAX_BATCH)
            self._socket.write_frames(codec.encode(outbox[i : i + MAX_BATCH]) for i in starts)
        elif outbox:
            self._socket.write_frames(map(codec.encode, outbox))

    def close(self, reason: str) -> None:
        self.flush()
        self.stop_answering()
        if self.closing is None:
            self.closing = asyncio.create_task(self._socket.close(_POLICY_VIOLATION, reason))

    def refuse(self, error: Exception) -> None:
        self.budget.spend(limits.MESSAGE_POINTS)
        if isinstance(error, Refusal):
            self.send(error.error)
        elif isinstance(error, codec.UnknownType):
            self.send(Error("unknown_type", str(error)))
        elif isinstance(error, codec.Malformed):
            self.send(Error("malformed", str(error)))
        elif isinstance(error, StorageError):
            self.send(Error("unavailable", "the server's storage is down; try again shortly"))
        else:
            log.error("A message could not be handled", exc_info=error)
            self.send(Error("internal", "the server failed on that message"))

    async def pay_debt(self) -> None:
        """Wait until the points are earned back. The operator owes nothing."""
        if self.budget.in_debt:
            if self.is_operator:
                self.budget.refill()
            await asyncio.sleep(self.budget.settle(time.monotonic()))

    def queue(self, request: Callable[[], Awaitable[None]]) -> None:
        if self._requests is None:
            self._requests = deque()
            self._answering = asyncio.create_task(self._answer(self._requests))
        if len(self._requests) >= limits.WAITING_REQUESTS:
            raise Refusal("limit", f"{limits.WAITING_REQUESTS} requests are waiting for answers")
        self._requests.append(request)

    def stop_answering(self) -> None:
        if self._answering is not None:
            self._answering.cancel()

    async def _answer(self, requests: deque[Callable[[], Awaitable[None]]]) -> None:
        while requests:
            try:
                await requests.popleft()()
            except Exception as error:
                self.refuse(error)
        self._requests = self._answering = None
