"""A peer on a real socket: its outbox, its waiting requests and its share of the server."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from dropfour_protocol import codec
from dropfour_protocol.messages import MAX_BATCH, Error, RequestId, ToPlayer
from dropfour_server import limits
from dropfour_server.gateway.guarded_socket import GuardedSocket
from dropfour_server.refusal import Refusal
from dropfour_server.services.peer import Broadcast, ServicePeer
from dropfour_server.store.errors import Damaged, StorageError

log = logging.getLogger(__name__)

_POLICY_VIOLATION = 1008

_Request = Callable[[], Awaitable[None]]
# Whose message is being handled, and its id. News from another task must not take that id.
_handling: ContextVar[tuple["SocketPeer", RequestId | None] | None] = ContextVar(
    "handling", default=None
)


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
        self.speaks_json = False
        self._socket = socket
        self._outboxes = outboxes
        self._outbox: list[ToPlayer | codec.Answer] = []
        self._requests: deque[tuple[_Request, RequestId | None]] | None = None
        self._answering: asyncio.Task[None] | None = None
        self.closing: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        return self._socket.transport.get_write_buffer_size() > 0

    @property
    def request_id(self) -> RequestId | None:
        handling = _handling.get()
        return handling[1] if handling and handling[0] is self else None

    @contextmanager
    def handling(self, request_id: RequestId | None) -> Iterator[None]:
        """Whatever this task sends the peer meanwhile, or a refusal, carries the id."""
        token = _handling.set((self, request_id))
        try:
            yield
        except Exception as error:
            self.refuse(error)
        finally:
            _handling.reset(token)

    def send(self, message: ToPlayer) -> None:
        if _handling.get() or not self._outbox or type(message) is Error:
            self.answer(message, self.request_id)
        else:
            self._outbox.append(message)

    def answer(self, message: ToPlayer, request_id: RequestId | None) -> None:
        if not self._outbox:
            self._outboxes.flush_soon(self)
        self._outbox.append(message if request_id is None else codec.as_answer(message, request_id))
        if type(message) is Error and message.fatal:
            self.close(message.code)

    def send_broadcast(self, broadcast: Broadcast) -> None:
        if self.request_id is not None:
            self.send(broadcast.message)
            return
        self.flush()
        frame = broadcast.as_json if self.speaks_json else broadcast.as_msgpack
        self._socket.write_frames([frame], as_text=self.speaks_json)

    def flush(self) -> None:
        outbox, self._outbox = self._outbox, []
        encode = codec.encode_json if self.speaks_json else codec.encode
        if self.batches and len(outbox) > 1:
            frames = (encode(outbox[i : i + MAX_BATCH]) for i in range(0, len(outbox), MAX_BATCH))
            self._socket.write_frames(frames, as_text=self.speaks_json)
        elif outbox:
            self._socket.write_frames(map(encode, outbox), as_text=self.speaks_json)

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
        elif isinstance(error, Damaged):
            cure = "its operator must restore a backup, as the server's log says"
            self.send(Error("damaged", f"the server's database is damaged; {cure}"))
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

    def queue(self, request: _Request) -> None:
        if self._requests is None:
            self._requests = deque()
            self._answering = asyncio.create_task(self._answer(self._requests))
        if len(self._requests) >= limits.WAITING_REQUESTS:
            raise Refusal("limit", f"{limits.WAITING_REQUESTS} requests are waiting for answers")
        self._requests.append((request, self.request_id))

    def stop_answering(self) -> None:
        if self._answering is not None:
            self._answering.cancel()

    async def _answer(self, requests: deque[tuple[_Request, RequestId | None]]) -> None:
        while requests:
            request, request_id = requests.popleft()
            with self.handling(request_id):
                await request()
        self._requests = self._answering = None
