"""Who may open a websocket: by origin, by address, and by how many are open."""

import ipaddress
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from dropfour_server import limits
from dropfour_server.gateway.origins import Origins

_IPV6_SITE_BITS = 64
_WRONG_ORIGIN = "Send no Origin header, or have the operator list yours with --allow-origin.\n"


def header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


class Admission:
    def __init__(self, *, origins: Origins, behind_proxy: bool) -> None:
        self.origins = origins
        self._behind_proxy = behind_proxy
        self._open: Counter[str | None] = Counter()
        self.connections = 0

    def address_of(self, socket: ServerConnection) -> str | None:
        """The address that limits apply to; None for this machine, which is trusted."""
        host = socket.remote_address[0] if socket.remote_address else "unknown"
        if self._behind_proxy and socket.request is not None:
            # Our proxy appends the address that it saw. Anything before that is hearsay.
            forwarded = header(socket.request, "X-Forwarded-For")
            host = forwarded.rpartition(",")[2].strip() or host
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return "unknown"
        address = getattr(address, "ipv4_mapped", None) or address
        if address.is_loopback:
            return None
        if address.version == 6:
            return str(ipaddress.ip_network((address, _IPV6_SITE_BITS), strict=False))
        return str(address)

    def refusal(self, socket: ServerConnection, request: Request) -> Response | None:
        host = header(request, "Host")
        if not all(self.origins.allows(page, host) for page in request.headers.get_all("Origin")):
            return socket.respond(HTTPStatus.FORBIDDEN, _WRONG_ORIGIN)
        address = self.address_of(socket)
        if address is not None and self._open[address] >= limits.CONNECTIONS_PER_ADDRESS:
            return socket.respond(HTTPStatus.TOO_MANY_REQUESTS, "Too many connections from you.\n")
        if self.connections >= limits.CONNECTIONS:
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.\n")
        return None

    @contextmanager
    def counted(self, address: str | None) -> Iterator[None]:
        self.connections += 1
        self._open[address] += 1
        try:
            yield
        finally:
            self.connections -= 1
            self._open[address] -= 1
            if not self._open[address]:
                del self._open[address]
