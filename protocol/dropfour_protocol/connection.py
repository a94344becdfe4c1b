"""The player's end of the wire: hello, batching and reconnecting."""

import asyncio
import ipaddress
import os
import random
import ssl
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed, InvalidProxy, WebSocketException
from websockets.proxy import get_proxy, parse_proxy
from websockets.uri import parse_uri

from dropfour_protocol import codec
from dropfour_protocol.errors import DropfourError
from dropfour_protocol.messages import (
    DEFAULT_PORT,
    PROTOCOL,
    End,
    Error,
    Hello,
    Start,
    ToPlayer,
    ToServer,
    Welcome,
)

_PING_SECONDS = 10
_OPEN_SECONDS = 10
_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 3.0
_MAX_FRAME_BYTES = 16 << 20
# Small enough that a batch of the longest messages fits the server's frame limit.
_BATCH = 256

Reply = TypeVar("Reply", bound=ToPlayer)


class Unreachable(DropfourError):
    """The server cannot be reached, or the connection was lost."""


class Refused(DropfourError):
    """The server answered with an `error`."""

    def __init__(self, error: Error) -> None:
        super().__init__(error.message)
        self.code = error.code
        self.fatal = error.fatal


@dataclass(frozen=True)
class Disconnected:
    """The connection is down, and another attempt follows."""

    cause: str


def server_url(text: str) -> str:
    """Read an address as people type it: `host`, `host:port`, or a ws, wss or http(s) URL."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        scheme = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}[parts.scheme]
        bare = parts.port is None and "://" not in text
        if parts.hostname and parts.username is None:
            port = f":{DEFAULT_PORT}" if bare else ""
            return f"{scheme}://{parts.netloc.lower()}{port}{parts.path.rstrip('/')}"
    except (KeyError, ValueError):
        pass
    raise DropfourError(f"{text!r} is not a server's address; write it like ws://host:7604")


class Connection:
    """One socket, from `welcome` until it closes. Get one from `connected`."""

    welcome: Welcome

    def __init__(self, socket: ClientConnection, url: str) -> None:
        self._socket = socket
        self._url = url
        self._outbox: list[ToServer] = []
        self._incoming = self._receive()
        self._round_trips = deque([0.0], maxlen=2)

    @property
    def lag_ms(self) -> float:
        """The quicker of two recent round trips, so that one hiccup does not hurry a bot."""
        if self._socket.latency != self._round_trips[-1]:
            self._round_trips.append(self._socket.latency)
        return min(self._round_trips) * 1000

    def send(self, message: ToServer) -> None:
        """Queue a message. Those of one loop turn leave in one frame."""
        if not self._outbox:
            asyncio.get_running_loop().call_soon(self._flush)
        self._outbox.append(message)

    def __aiter__(self) -> AsyncIterator[ToPlayer]:
        """Messages as they arrive. Ends by raising Unreachable, or Refused for a fatal error."""
        return self._incoming

    async def ask(self, request: ToServer, reply: type[Reply]) -> Reply:
        """Send a request and wait for its reply, passing over whatever else arrives."""
        self.send(request)
        return await self._expect(reply)

    async def _expect(self, reply: type[Reply]) -> Reply:
        async for message in self:
            if isinstance(message, reply):
                return message
            if isinstance(message, Error):
                raise Refused(message)
        raise Unreachable(f"lost the connection to {self._url}")

    def _flush(self) -> None:
        waiting, self._outbox = self._outbox, []
        for start in range(0, len(waiting), _BATCH):
            # Unlike `send`, this writes at once and needs no task.
            broadcast([self._socket], codec.encode(waiting[start : start + _BATCH]))

    async def _receive(self) -> AsyncGenerator[ToPlayer, None]:
        try:
            while True:
                for fields in codec.unpack(await self._socket.recv()):
                    try:
                        message = codec.read_to_player(fields)
                    except codec.UnknownType:
                        continue
                    if type(message) is Error and message.fatal:
                        raise Refused(message)
                    yield message
        except ConnectionClosed as error:
            raise Unreachable(f"lost the connection to {self._url}") from error
        except codec.Malformed as error:
            raise Unreachable(f"{self._url} does not speak this protocol: {error}") from error


@asynccontextmanager
async def connected(url: str, hello: Hello | None = None) -> AsyncIterator[Connection]:
    """Connect once and say hello; without one, as a spectator."""
    socket = await _open(url)
    connection = Connection(socket, url)
    try:
        try:
            async with asyncio.timeout(_OPEN_SECONDS):
                # The first move must already allow for lag.
                for _ in range(2):
                    connection._round_trips.append(await (await socket.ping()))
                hello = replace(hello or Hello(PROTOCOL), batch=True, any_rules=True)
                await socket.send(codec.encode(hello))
                connection.welcome = await connection._expect(Welcome)
        except (TimeoutError, ConnectionClosed) as error:
            raise Unreachable(f"{url} did not answer the hello; try again later") from error
        yield connection
    finally:
        connection._flush()
        await socket.close()


class Session:
    """A player's presence on a server, across any number of connections."""

    def __init__(self, url: str, hello: Hello) -> None:
        self._url = url
        self._hello = hello
        self._games: set[str] = set()
        self._connection: Connection | None = None

    @property
    def lag_ms(self) -> float:
        return self._connection.lag_ms if self._connection else 0.0

    def send(self, message: ToServer) -> None:
        """Queue a message. While disconnected it is dropped, since the server will ask again."""
        if self._connection:
            self._connection.send(message)

    async def events(self) -> AsyncGenerator[ToPlayer | Disconnected, None]:
        """Messages for ever, each connection's starting with `Welcome`; or a fatal Refused."""
        loop, delay = asyncio.get_running_loop(), _FIRST_RETRY_SECONDS
        while True:
            began = loop.time()
            try:
                hello = replace(self._hello, games=tuple(self._games))
                async with connected(self._url, hello) as self._connection:
                    yield self._connection.welcome
                    async for message in self._connection:
                        if type(message) is Start:
                            self._games.add(message.game)
                        elif type(message) is End:
                            self._games.discard(message.game)
                        yield message
            except (Unreachable, Refused) as error:
                self._connection = None
                if isinstance(error, Refused) and error.fatal:
                    raise
                yield Disconnected(str(error))
            # A server that accepts and then closes must not reset the back-off.
            if loop.time() - began > _LONGEST_RETRY_SECONDS:
                delay = _FIRST_RETRY_SECONDS
            await asyncio.sleep(delay * random.uniform(0.5, 1))
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)


async def _open(url: str) -> ClientConnection:
    host = urlsplit(url).hostname or ""
    route, cure, proxy = url, "check the address", None
    try:
        if not is_loopback(host) and (proxy := get_proxy(parse_uri(url))):
            route = f"{url} through {_describe_proxy(proxy)}"
            cure = f"check both, or add {host} to no_proxy"
        return await connect(
            url,
            compression=None,
            proxy=proxy,
            open_timeout=_OPEN_SECONDS,
            ping_interval=_PING_SECONDS,
            ping_timeout=_PING_SECONDS,
            close_timeout=1,
            max_size=_MAX_FRAME_BYTES,
        )
    except ssl.SSLCertVerificationError as error:
        raise Unreachable(
            f"the certificate of {route} is not trusted ({error.verify_message}); "
            "to trust it, name its file in SSL_CERT_FILE"
        ) from error
    except ImportError as error:
        raise Unreachable(
            f"cannot connect to {route} (SOCKS needs a library); "
            f"run `pip install 'python-socks[asyncio]'`, or add {host} to no_proxy"
        ) from error
    except ConnectionRefusedError as error:
        raise Unreachable(
            f"cannot connect to {route} (the proxy does not answer); "
            f"start it, or add {host} to no_proxy"
            if proxy
            else f"no server answers at {url}; start one with `dropfour serve`, or {cure}"
        ) from error
    except (OSError, EOFError, UnicodeError, WebSocketException) as error:
        cause = str(error) or "no answer"
        raise Unreachable(f"cannot connect to {route} ({cause}); {cure}") from error


def _describe_proxy(proxy: str) -> str:
    """Its address and where it was set, without its user and password."""
    variables = sorted(
        name
        for name, value in os.environ.items()
        if name.lower().endswith("_proxy") and value.split("://")[-1] == proxy.split("://")[-1]
    )
    source = " and ".join(variables) or "the system's settings"
    try:
        parts = parse_proxy(proxy)
    except (InvalidProxy, ValueError):
        # The library's own errors quote the password.
        raise Unreachable(
            f"the proxy in {source} is not a valid address; write it like http://host:3128, "
            "with any password percent-encoded, or unset it"
        ) from None
    return f"the proxy {parts.scheme}://{parts.host}:{parts.port} in {source}"


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
