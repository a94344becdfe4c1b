"""The client's files, and which pages may connect."""

import asyncio
import gzip
import re
import socket
from http.client import HTTPConnection

import pytest

from dropfour_server.gateway.origins import Origins
from dropfour_server.gateway.site import Site
from tests.support import PATIENCE
from tests.wire import server_here


@pytest.fixture
async def get(tmp_path):
    (folder := tmp_path / "web").mkdir()
    (folder / "index.html").write_text("$join_url $preloads <script>go()</script>")
    (folder / "app.js").write_text("// The client.")
    (tmp_path / "outside.js").write_text("// Not the client.")

    def fetch(path, headers):
        connection = HTTPConnection(url.removeprefix("ws://"), timeout=PATIENCE)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.headers, response.read()

    async with server_here(web_folder=folder, public_url="https://class.example/arena/") as url:
        yield lambda path, headers=None: asyncio.to_thread(fetch, path, headers or {})


async def test_the_page_names_its_modules_and_forbids_all_other_script(get):
    status, headers, body = await get("/?from=a-chat")

    assert (status, headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert body.startswith(
        b'https://class.example/arena/ <link rel="modulepreload" href="./app.js"'
    )
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'self' 'sha256-")
    assert "unsafe" not in policy


def test_the_page_preloads_what_it_needs_to_start_and_nothing_that_comes_on_demand(tmp_path):
    (tmp_path / "parts").mkdir()
    for name, text in {
        "index.html": "$preloads",
        "app.js": 'import {\n  a,\n} from "./parts/a.js";\nimport("./later.js");',
        "parts/a.js": '/** @import {T} from "../later.js" */\nimport "../b.js";',
        "b.js": 'import { a } from "./parts/a.js";',
        "later.js": "",
    }.items():
        (tmp_path / name).write_text(text)

    page = Site(tmp_path, "").files["/"].body.decode()

    assert re.findall(r'href="(.*?)"', page) == ["./app.js", "./parts/a.js", "./b.js"]


async def test_a_file_is_compressed_on_request_and_not_sent_twice(get):
    _, headers, body = await get("/app.js", {"Accept-Encoding": "gzip, br"})
    status, _, again = await get("/app.js", {"If-None-Match": headers["ETag"]})

    assert gzip.decompress(body) == (await get("/app.js"))[2] == b"// The client."
    assert (status, again) == (304, b"")


@pytest.mark.parametrize("path", ["/../outside.js", "/%2e%2e/outside.js", "/index.html"])
async def test_nothing_else_is_served(get, path):
    assert (await get(path))[0] == 404


async def test_a_name_that_could_not_connect_gets_the_cure_and_no_client(get):
    assert b"--public-url" in (await get("/", {"Host": "rebound.example:7604"}))[2]
    assert b"app.js" in (await get("/", {"Host": "class.example"}))[2]


async def test_a_qr_code_is_drawn_for_short_text_only(get):
    status, headers, body = await get("/qr.svg?text=http%3A%2F%2Fclass.example%2F")

    assert (status, headers["Content-Type"], b"<svg" in body) == (200, "image/svg+xml", True)
    assert (await get("/qr.svg?text=" + "x" * 257))[0] == (await get("/qr.svg"))[0] == 400


@pytest.mark.parametrize(
    ("origin", "host", "has_certificate", "allowed"),
    [
        ("http://192.0.2.7:7604", "192.0.2.7:7604", False, True),
        ("http://[::1]:7604", "[::1]:7604", False, True),
        ("http://localhost:7604", "localhost:7604", False, True),
        ("http://teacher.local:7604", "teacher.local:7604", False, True),
        ("https://class.example", "127.0.0.1:7604", False, True),
        ("https://arena.example:7604", "arena.example:7604", True, True),
        ("http://class.example", "class.example", False, False),
        ("http://192.0.2.8:7604", "192.0.2.7:7604", False, False),
        ("http://rebound.example:7604", "rebound.example:7604", False, False),
        ("http://rebound.example:7604", "rebound.example:7604", True, False),
        ("https://rebound.example:7604", "rebound.example:7604", False, False),
        ("null", "", False, False),
    ],
)
def test_which_pages_may_connect(monkeypatch, origin, host, has_certificate, allowed):
    monkeypatch.setattr(socket, "gethostname", lambda: "Teacher")
    origins = Origins(
        (),
        host="0.0.0.0",
        public_url="https://class.example:443/arena/",
        has_certificate=has_certificate,
    )

    assert origins.allows(origin, host) is allowed
