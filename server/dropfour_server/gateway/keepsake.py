"""A cookie that holds a page's sign-in, since Safari clears a site's own storage after a week.

Safari keeps a cookie that a server set. The server only hands the text back, and never signs anyone
in by it. The page's header is one that no page of another origin may send.
"""

import re
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from dropfour_server.gateway.admission import header

PATH = "/keep/sign-in"  # A browser sends the cookie only to this folder.
_HEADER = "Dropfour-Keep"
_SECONDS = 400 * 86_400  # The longest that browsers allow.
_TEXT = r"[A-Za-z0-9_-]{1,3000}"


def answer(socket: ServerConnection, request: Request) -> Response:
    """The header is `get`, `forget`, or `set TEXT`. Each `get` renews the cookie."""
    if not (order := re.fullmatch(rf"get|(forget)|set ({_TEXT})", header(request, _HEADER))):
        return socket.respond(HTTPStatus.BAD_REQUEST, f"Send the header {_HEADER}.\n")
    # Servers on one machine share their cookies, so each port has a name of its own.
    name = "dropfour" + "".join(re.findall(r":(\d+)$", header(request, "Host")))
    kept = re.search(rf"(?:^|[;,] *){name}=({_TEXT})", header(request, "Cookie"))
    text = "" if order[1] else order[2] or (kept[1] if kept else "")
    response = socket.respond(HTTPStatus.OK, text)
    secure = "; Secure" if request.path.endswith("?secure") else ""
    response.headers["Set-Cookie"] = (
        f"{name}={text}; Max-Age={_SECONDS if text else 0}; HttpOnly; SameSite=Strict{secure}"
    )
    response.headers["Cache-Control"] = "no-store"
    return response
