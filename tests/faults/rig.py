"""Real server processes, and the means to make things go wrong around them."""

import asyncio
import os
import socket
import subprocess
from contextlib import aclosing, asynccontextmanager, suppress
from random import Random

from dropfour_protocol import Board
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Session
from tests.support import DROPFOUR, eventually
from tests.wire import OPERATOR, token_of


def free_port():
    """From below the range that the system hands out, so nobody takes it between restarts."""
    while True:
        port = Random().randrange(20_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Server:
    """`dropfour serve`, on the same port at every start."""

    def __init__(self, database, *options):
        self.port = free_port()
        self.url = f"ws://127.0.0.1:{self.port}"
        self.options = [f"--port={self.port}", f"--db={database}", *options]
        self.log = ""

    async def start(self):
        self.process = await asyncio.create_subprocess_exec(
            *(*DROPFOUR, "serve", *self.options),
            env=os.environ | {"DROPFOUR_OPERATOR_TOKEN": OPERATOR},
            stderr=subprocess.PIPE,
        )
        self.log, self._logging = "", asyncio.create_task(self._read_log())
        await eventually(lambda: "Listening" in self.log or self._logging.done())
        assert "Listening" in self.log, self.log

    async def stop(self, signal):
        self.process.send_signal(signal)
        await self._logging
        return await self.process.wait()

    async def _read_log(self):
        async for line in self.process.stderr:
            self.log += line.decode()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *error):
        if self.process.returncode is None:
            await self.stop(9)
        assert "Traceback" not in self.log, self.log


class Link:
    """A TCP relay that can lag, fall silent, or be cut."""

    def __init__(self, port, *, round_trip_ms=0, tls=None):
        self._target, self.round_trip_ms, self._tls = port, round_trip_ms, tls
        self._ends = []
        self._silenced = set()
        self.refusing = False

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"{'wss' if self._tls else 'ws'}://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *error):
        self._server.close()
        self.cut()

    def cut(self):
        ends, self._ends = self._ends, []
        for end in ends:
            end.transport.abort()

    def fall_silent(self):
        """The open connections carry nothing more, not even a close."""
        self._silenced.update(self._ends)

    async def _relay(self, from_client, to_client):
        self._ends.append(to_client)
        if self.refusing:
            to_client.close()
            return
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
            self._ends.append(to_server)
            await asyncio.gather(
                self._pump(from_client, to_server), self._pump(from_server, to_client)
            )

    async def _pump(self, reader, writer):
        def deliver(data):
            if writer not in self._silenced and not writer.is_closing():
                writer.write(data) if data else writer.close()

        with suppress(OSError):
            while data := await reader.read(65536):
                asyncio.get_running_loop().call_later(self.round_trip_ms / 2000, deliver, data)
        asyncio.get_running_loop().call_later(self.round_trip_ms / 2000, deliver, b"")


class Player:
    """Plays at random through any number of reconnections, and remembers all that it hears."""

    def __init__(self, url, name, *, slots=1, think_seconds=0.0):
        hello = wire.Hello(1, name, token_of(name), "bot", slots=slots)
        self.session = Session(url, hello)
        self.think_seconds = think_seconds
        self.on_event = lambda event: None
        self.events = []
        self.running = set()

    def heard(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def keep_challenging(self, opponent, games, **clock):
        def top_up(event):
            if isinstance(event, wire.Error) and event.code in ("offline", "unknown_player"):
                asyncio.get_running_loop().call_later(0.2, self.session.send, challenge)
            for _ in range({wire.Welcome: games, wire.End: 1}.get(type(event), 0)):
                self.session.send(challenge)

        challenge, self.on_event = wire.Challenge(opponent, **clock), top_up

    async def run(self):
        async with aclosing(self.session.events()) as events:
            async for event in events:
                self.events.append(event)
                if isinstance(event, wire.Start):
                    self.running.add(event.game)
                elif isinstance(event, wire.End):
                    self.running.discard(event.game)
                elif isinstance(event, wire.Turn) and self.think_seconds is not None:
                    column = Random(event.seed).choice(Board.after(event.moves).open_columns)
                    move = wire.Move(event.game, len(event.moves), column)
                    pause = self.think_seconds * Random(event.seed).random()
                    asyncio.get_running_loop().call_later(pause, self.session.send, move)
                self.on_event(event)


@asynccontextmanager
async def playing(*players):
    tasks = [asyncio.create_task(player.run()) for player in players]
    try:
        await eventually(lambda: all(player.heard(wire.Welcome) for player in players))
        yield
    finally:
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            assert isinstance(outcome, asyncio.CancelledError), outcome


async def more(events, count=1):
    """Wait until `events()` has grown by `count`."""
    wanted = len(events()) + count
    await eventually(lambda: len(events()) >= wanted)
