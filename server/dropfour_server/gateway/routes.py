"""The plain HTTP answers on the websocket's port."""

from http import HTTPStatus

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from dropfour_server.gateway.admission import Admission
from dropfour_server.metrics import Metrics
from dropfour_server.services.services import Services
from dropfour_server.store.database import Database

_SIGNPOST = "This is a Dropfour arena. Join it with: dropfour play --server ADDRESS\n"


class Routes:
    def __init__(
        self, admission: Admission, services: Services, database: Database, metrics: Metrics
    ) -> None:
        self._admission = admission
        self._services = services
        self._database = database
        self._metrics = metrics

    async def answer(self, socket: ServerConnection, request: Request) -> Response | None:
        """None lets the websocket handshake go on."""
        match request.method:
            case "GET" if "websocket" in ",".join(request.headers.get_all("Upgrade")).lower():
                return self._admission.refusal(socket, request)
            case "GET":
                return await self._get(socket, request)
            case "HEAD":
                response = await self._get(socket, request)
                response.body = b""
            case _:
                response = socket.respond(HTTPStatus.METHOD_NOT_ALLOWED, "Send GET or HEAD.\n")
                response.headers["Allow"] = "GET, HEAD"
        return response

    async def _get(self, socket: ServerConnection, request: Request) -> Response:
        match request.path.partition("?")[0]:
            case "/healthz" if self._database.trouble is None:
                return socket.respond(HTTPStatus.OK, "ok\n")
            case "/healthz":
                return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "Storage is down.\n")
            case "/metrics":
                return _typed(socket, self._metrics.render(), CONTENT_TYPE_LATEST)
            case "/ladder.json":
                ladder = msgspec.json.encode(await self._services.all_standings())
                return _typed(socket, ladder, "application/json")
            case "/":
                return socket.respond(HTTPStatus.OK, _SIGNPOST)
            case _:
                return socket.respond(HTTPStatus.NOT_FOUND, _SIGNPOST)


def _typed(socket: ServerConnection, body: bytes, content_type: str) -> Response:
    response = socket.respond(HTTPStatus.OK, body.decode())
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = content_type
    return response
