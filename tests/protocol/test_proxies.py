"""Every address here is a socket of the test's own, which the client takes for a distant one."""

import asyncio
import os
import socket
import traceback
from importlib.util import find_spec

import pytest

from dropfour_protocol import connection
from dropfour_protocol.connection import Unreachable, connected
from tests.wire import server_here

SECRET = "hunter2"


@pytest.fixture(autouse=True)
def nothing_is_near(monkeypatch):
    monkeypatch.setattr(connection, "is_loopback", lambda host: False)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def dead():
    """An address that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


async def complaint(address):
    with pytest.raises(Unreachable) as error:
        async with connected(f"ws://{address}"):
            pass
    assert SECRET not in "".join(traceback.format_exception(error.value))
    return str(error.value)


async def test_a_dead_proxy_is_named_and_its_cure_works(monkeypatch, dead):
    monkeypatch.setenv("HTTPS_PROXY", f"http://ada:{SECRET}@{dead}")
    async with server_here() as url:
        assert await complaint(url.removeprefix("ws://")) == (
            f"cannot connect to {url} through the proxy http://{dead} in HTTPS_PROXY "
            "(the proxy does not answer); start it, or add 127.0.0.1 to no_proxy"
        )

        monkeypatch.setenv("no_proxy", "127.0.0.1")
        async with connected(url) as direct:
            assert direct.welcome.protocol == 1


async def test_a_proxys_refusal_is_passed_on(monkeypatch, dead):
    async def refuse(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 407 Who are you\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        address = f"127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        monkeypatch.setenv("http_proxy", f"http://ada:{SECRET}@{address}")
        said = await complaint(dead)

    assert f"the proxy http://{address} in http_proxy" in said and "407" in said


@pytest.mark.skipif(find_spec("python_socks") is not None, reason="SOCKS is installed")
@pytest.mark.parametrize(
    ("variable", "scheme"), [("https_proxy", "socks5h"), ("socks_proxy", "http")]
)
async def test_a_socks_proxy_names_the_library_it_needs(monkeypatch, dead, variable, scheme):
    monkeypatch.setenv(variable, f"{scheme}://ada:{SECRET}@{dead}")

    said = await complaint(dead)

    assert f"the proxy socks5h://{dead} in {variable}" in said and "python-socks" in said


@pytest.mark.parametrize(
    "proxy",
    ["ada:{}@{}", "ftp://ada:{}@{}", "http://ada:{}/x@{}", "http://ada:{}#@{}", "http://{}@{}"],
)
async def test_a_malformed_proxy_is_not_quoted(monkeypatch, dead, proxy):
    monkeypatch.setenv("https_proxy", proxy.format(SECRET, dead))

    assert "the proxy in https_proxy is not a valid address" in await complaint(dead)
