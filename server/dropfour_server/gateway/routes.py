"""The plain HTTP answers on the websocket's port."""

from http import HTTPStatus
from urllib.parse import parse_qs

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from dropfour_server import limits
from dropfour_server.gateway import keepsake
from dropfour_server.gateway.admission import Admission, header
from dropfour_server.gateway.site import File, Site, qr_code
from dropfour_server.metrics import Metrics
from dropfour_server.services.services import Services
from dropfour_server.store.database import Database

_SIGNPOST = "This is a Dropfour arena. Join it with: dropfour play --server ADDRESS\n"
_DAMAGED = "The database is damaged. The server's log says what to do.\n"
_UNKNOWN_NAME = (
    "To play in a browser, open it by its IP address, "
    "or have its operator name this address with --public-url.\n"
)


class Routes:
    def __init__(
        self,
        admission: Admission,
        services: Services,
        database: Database,
        metrics: Metrics,
        site: Site | None,
    ) -> None:
        self._admission = admission
        self._services = services
        self._database = database
        self._metrics = metrics
        self._site = site

    async def answer(self, socket: ServerConnection, request: Request) -> Response | None:
        """None lets the websocket handshake go on."""
        match request.method:
            case "GET" if "websocket" in header(request, "Upgrade").lower():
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
        path, _, query = request.path.partition("?")
        match path:
            case "/healthz" if wrong := self._what_is_wrong():
                return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, wrong)
            case "/healthz":
                return socket.respond(HTTPStatus.OK, "ok\n")
            case "/metrics":
                return _typed(socket, self._metrics.render(), CONTENT_TYPE_LATEST)
            case "/ladder.json":
                ladder = msgspec.json.encode(await self._services.all_standings())
                return _typed(socket, ladder, "application/json")
            case "/" if self._site is None:
                return socket.respond(HTTPStatus.OK, _SIGNPOST)
            case "/" if not self._admission.origins.would_allow_page(header(request, "Host")):
                # The page could not connect, and a browser would not tell it why.
                return socket.respond(HTTPStatus.OK, _SIGNPOST + _UNKNOWN_NAME)
            case keepsake.PATH if self._site:
                return keepsake.answer(socket, request)
            case "/qr.svg" if self._site:
                text = parse_qs(query).get("text", [""])[0]
                if not 0 < len(text.encode()) <= limits.QR_CHARACTERS:
                    wanted = f"Give a `text` of 1 to {limits.QR_CHARACTERS} bytes.\n"
                    return socket.respond(HTTPStatus.BAD_REQUEST, wanted)
                return _file(socket, request, qr_code(text), self._site)
            case _ if self._site and path in self._site.files:
                return _file(socket, request, self._site.files[path], self._site)
            case _:
                return socket.respond(HTTPStatus.NOT_FOUND, _SIGNPOST)

    def _what_is_wrong(self) -> str:
        lines = [f"{problem.headline}.\n" for problem in self._services.health.problems()]
        if self._database.trouble is not None:
            lines.insert(0, _DAMAGED if self._database.damage else "Storage is down.\n")
        return "".join(lines)


def _file(socket: ServerConnection, request: Request, file: File, site: Site) -> Response:
    if file.etag in header(request, "If-None-Match"):
        response = socket.respond(HTTPStatus.NOT_MODIFIED, "")
        del response.headers["Content-Type"], response.headers["Content-Length"]
    elif "gzip" in header(request, "Accept-Encoding"):
        response = _typed(socket, file.gzipped, file.content_type)
        response.headers["Content-Encoding"] = "gzip"
    else:
        response = _typed(socket, file.body, file.content_type)
    response.headers.update(site.headers_for(file))
    return response


def _typed(socket: ServerConnection, body: bytes, content_type: str) -> Response:
    response = socket.respond(HTTPStatus.OK, "")
    response.body = body
    for name, value in (("Content-Type", content_type), ("Content-Length", str(len(body)))):
        del response.headers[name]
        response.headers[name] = value
    return response
