"""A connection's life: hello, then read, check and dispatch until it closes."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from dropfour_protocol import codec
from dropfour_protocol import messages as wire
from dropfour_server import limits
from dropfour_server.arena import Arena
from dropfour_server.gateway.admission import Admission
from dropfour_server.gateway.guarded_socket import GuardedSocket
from dropfour_server.gateway.socket_peer import Outboxes, SocketPeer
from dropfour_server.rate_limit import price
from dropfour_server.refusal import Refusal
from dropfour_server.services.services import Services

log = logging.getLogger(__name__)

_Handler = Callable[[SocketPeer, Any], None]


class Gateway:
    def __init__(self, arena: Arena, services: Services, admission: Admission) -> None:
        self._services = services
        self._admission = admission
        self._outboxes = Outboxes()
        at_once: dict[type[wire.ToServer], _Handler] = {
            wire.Hello: _refuse_hello,
            wire.Ping: lambda peer, ping: peer.send(wire.Pong()),
            wire.Schedule: services.orders.schedule,
        }
        at_once.update(arena.handlers | services.hosting.handlers)
        self._handlers: dict[type[wire.ToServer], tuple[_Handler, int]] = {
            **{kind: (at_once[kind], price(kind, is_request=False)) for kind in at_once},
            **{kind: (self._queue, price(kind, is_request=True)) for kind in services.handlers},
        }
        self._stopped = False

    def stop_reading(self) -> None:
        self._stopped = True

    def flush(self) -> None:
        self._outboxes.flush()

    async def serve(self, socket: ServerConnection) -> None:
        assert isinstance(socket, GuardedSocket)
        peer = SocketPeer(socket, self._admission.address_of(socket), self._outboxes)
        with self._admission.counted(peer.address), suppress(ConnectionClosed):
            try:
                async with asyncio.timeout(limits.HELLO_SECONDS):
                    following = await self._greet(socket, peer)
            except TimeoutError:
                peer.send(wire.Error("no_hello", f"say hello within {limits.HELLO_SECONDS} s"))
                peer.close("no_hello")
            else:
                await self._converse(socket, peer, following)
            if peer.closing is not None:
                await peer.closing

    async def _greet(self, socket: GuardedSocket, peer: SocketPeer) -> Sequence[object]:
        """Log the peer in, or start closing. Return what followed the hello in its batch."""
        while peer.closing is None:
            await peer.pay_debt()
            frame = await socket.recv()
            peer.flush()  # A refusal goes out as its frame came in.
            peer.speaks_json = isinstance(frame, str) and frame.lstrip().startswith(("{", "["))
            batch = _unpack(peer, frame)
            for index, fields in enumerate(batch):
                try:
                    with peer.handling(codec.request_id_of(fields)):
                        hello = codec.read_to_server(fields)
                        if not isinstance(hello, wire.Hello):
                            raise Refusal("no_hello", "the first message must be hello")
                        await self._services.log_in(peer, hello)
                        return batch[index + 1 :]
                except codec.Malformed as error:
                    peer.refuse(error)
                if peer.closing is not None:
                    break
        return ()

    async def _converse(
        self, socket: GuardedSocket, peer: SocketPeer, batch: Sequence[object]
    ) -> None:
        def read_unless_in_debt(frame: bytes) -> bool:
            if peer.budget.in_debt:
                return False
            self._dispatch(peer, _unpack(peer, frame))
            return True

        # A hosted bot comes and goes for every pair, which is no news.
        name = peer.player.name if peer.player and not peer.player.host_clock else None
        if name:
            log.info("%s joined from %s", name, peer.address or "this machine")
        try:
            while peer.closing is None:
                self._dispatch(peer, batch)
                frame = await socket.offer_frames(read_unless_in_debt)
                await peer.pay_debt()
                batch = _unpack(peer, frame)
        finally:
            peer.stop_answering()
            # One that was sent away may have been removed, and its name masked in the log.
            if name and not peer.has_left:
                log.info("%s left", name)
            self._services.log_out(peer)

    def _dispatch(self, peer: SocketPeer, batch: Sequence[object]) -> None:
        for fields in batch:
            if self._stopped or peer.closing is not None:
                return
            try:
                if type(fields) is dict and "request_id" in fields:
                    with peer.handling(codec.request_id_of(fields)):
                        self._handle(peer, fields)
                else:
                    self._handle(peer, fields)
            except Exception as error:
                peer.refuse(error)

    def _handle(self, peer: SocketPeer, fields: object) -> None:
        message = codec.read_to_server(fields)
        handler, points = self._handlers[type(message)]
        if points:
            peer.budget.spend(points)
        handler(peer, message)

    def _queue(self, peer: SocketPeer, request: wire.ToServer) -> None:
        peer.queue(partial(self._services.handlers[type(request)], peer, request))


def _refuse_hello(peer: SocketPeer, hello: wire.Hello) -> None:
    raise Refusal("repeated_hello", "this connection has said hello already")


def _unpack(peer: SocketPeer, frame: str | bytes) -> Sequence[object]:
    try:
        batch = codec.unpack(frame)
    except codec.Malformed as error:
        batch = ()
        peer.refuse(error)
    size = len(frame.encode() if isinstance(frame, str) else frame)
    excess = size - limits.FREE_BYTES_PER_MESSAGE * len(batch)
    if excess > 0:
        peer.budget.spend_on_excess(excess)
    return batch
