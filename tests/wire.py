"""Real servers, and clients that speak plain msgpack to them as an outside program would."""

import asyncio
import urllib.error
import urllib.request
from contextlib import asynccontextmanager, suppress

import msgpack
from websockets.asyncio.client import connect

from dropfour_server.server import ServerSettings, serve
from dropfour_server.store.errors import StorageError
from tests.support import PATIENCE

OPERATOR = "the-operators-secret-token"
FIRST_WINS = (0, 1, 0, 1, 0, 1, 0)


def token_of(name):
    return f"a-long-token-for-{name}"


@asynccontextmanager
async def server_here(database=":temporary:", **settings):
    """Run the server on this event loop, where a test can change its limits, and give its URL."""
    port = asyncio.get_running_loop().create_future()
    settings = ServerSettings(database=str(database), operator_token=OPERATOR, port=0, **settings)
    task = asyncio.create_task(serve(settings, lambda number, _: port.set_result(number)))
    try:
        await asyncio.wait([task, port], return_when=asyncio.FIRST_COMPLETED)
        yield f"ws://127.0.0.1:{task.result() if task.done() else port.result()}"
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError, StorageError):  # As after damage.
            await task


class Client:
    def __init__(self, socket):
        self.socket = socket
        self.unread = []

    async def send(self, type, **fields):
        await self.socket.send(msgpack.packb({"type": type, **fields}))

    async def next(self):
        while not self.unread:
            content = msgpack.unpackb(await asyncio.wait_for(self.socket.recv(), PATIENCE))
            self.unread = content if isinstance(content, list) else [content]
        return self.unread.pop(0)

    async def expect(self, type):
        """The next message of that type. An error on the way fails the test."""
        while (message := await self.next())["type"] != type:
            assert message["type"] != "error", message
        return message

    async def ask(self, type, reply, **fields):
        await self.send(type, **fields)
        return await self.expect(reply)

    async def move(self, turn, column):
        await self.send("move", game=turn["game"], ply=len(turn["moves"]), column=column)


async def dial(url, **options):
    return Client(await connect(url, **{"proxy": None, "open_timeout": PATIENCE} | options))


async def knock(url, name=None, *, via=None, **hello):
    """Say hello, and return the client with the answer."""
    client = await dial(url, additional_headers={"X-Forwarded-For": via} if via else {})
    if name is not None:
        hello = {"name": name, "token": token_of(name), "kind": "bot"} | hello
    await client.send("hello", **{"protocol": 1} | hello)
    return client, await client.next()


async def join(url, name=None, **hello):
    client, answer = await knock(url, name, **hello)
    assert answer["type"] == "welcome", answer
    return client


async def play_game(first, second, opponent, columns=FIRST_WINS, **challenge):
    """`first` challenges `second`, named `opponent`, and they play `columns`. Return the `end`."""
    await first.send("challenge", opponent=opponent, seat=0, **challenge)
    for ply, column in enumerate(columns):
        mover = (first, second)[ply % 2]
        await mover.move(await mover.expect("turn"), column)
    await second.expect("end")
    return await first.expect("end")


async def stored_games(url):
    spectator, games, cursor = await join(url), [], None
    while True:
        page = await spectator.ask(
            "get_games", "games", oldest_first=True, cursor=cursor, limit=999
        )
        games, cursor = games + page["games"], page["cursor"]
        if cursor is None:
            await spectator.socket.close()
            return games


async def http(url, path, method="GET"):
    def fetch():
        request = urllib.request.Request(url.replace("ws", "http", 1) + path, method=method)
        try:
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(request, timeout=PATIENCE) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    return await asyncio.to_thread(fetch)
