"""A worker's own process. Its argument is the descriptor of its socket."""

import asyncio
import logging
import os
import socket
import sys
import time
from contextlib import aclosing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_client.lab.batch.cache import BotCache
from dropfour_client.lab.batch.driver import private_driver
from dropfour_client.lab.batch.loaded import CannotLoad
from dropfour_client.local.running import run
from dropfour_client.tournament.model import UNPLAYED, Check, Entry, PlayedGame
from dropfour_client.tournament.workers import messages
from dropfour_client.tournament.workers.court import Court
from dropfour_protocol import DropfourError, Reason

# A cluster's worker cannot tell that a tournament was killed, so a worker lets itself go.
_IDLE_SECONDS = 60


class Worker:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._inbox: asyncio.Queue[messages.ToWorker] = asyncio.Queue()

    async def listen(self) -> None:
        """Return when the socket closes, as it does however the tournament ends."""
        decode = msgspec.msgpack.Decoder(messages.ToWorker).decode
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                (size,) = messages.LENGTH.unpack(
                    await self._reader.readexactly(messages.LENGTH.size)
                )
                self._inbox.put_nowait(decode(await self._reader.readexactly(size)))

    async def work(self, folder: Path) -> None:
        try:
            async with (
                private_driver() as driver,
                aclosing(BotCache(court := Court(driver), folder, self._fetch)) as bench,
            ):
                while job := await self._next_job():
                    for entry in () if job.fixtures else job.entries.values():
                        self._send(await _check(bench, job, entry))
                    for fixture in job.fixtures:
                        played = await self._play(court, bench, job, fixture)
                        job.strikes.add(played.game)
                        self._send(played)
                    self._send(messages.Finished())
        except (DropfourError, OSError) as error:
            self._send(messages.Finished(str(error)))

    async def _next_job(self) -> messages.Job | None:
        with suppress(TimeoutError):
            job = await asyncio.wait_for(self._inbox.get(), _IDLE_SECONDS)
            assert isinstance(job, messages.Job)
            return job
        return None

    async def _fetch(self, digest: str) -> bytes:
        self._send(messages.Need(digest))
        bundle = await self._inbox.get()
        assert isinstance(bundle, messages.Bundle)
        return bundle.data

    async def _play(
        self, court: Court, bench: BotCache, job: messages.Job, fixture: messages.Fixture
    ) -> messages.GameReport:
        present = [s for s, name in enumerate(fixture.players) if not job.strikes.is_retired(name)]
        if len(present) < 2:
            return messages.GameReport(
                _without_play(fixture, present[0] if present else None, UNPLAYED)
            )
        try:
            first, second = await bench.ready(job, fixture.players)
        except CannotLoad as error:
            game = _without_play(fixture, 1 - fixture.players.index(error.name), Reason.CRASHED)
            return messages.GameReport(game, fault=str(error))
        game = await court.play(fixture, (first.handle, second.handle), job.settings.move_ms)
        faults = await first.rest(), await second.rest()
        printed = first.take_printed(), second.take_printed()
        return messages.GameReport(
            game, printed, "" if game.winner is None else faults[1 - game.winner]
        )

    def _send(self, message: messages.FromWorker) -> None:
        if not self._writer.is_closing():
            self._writer.write(messages.frame(message))


async def _check(bench: BotCache, job: messages.Job, entry: Entry) -> messages.Checked:
    began = time.monotonic()
    try:
        contestant = await bench.load(job, entry)
    except CannotLoad as error:
        return messages.Checked(Check(entry.name, problem=str(error)), error.printed)
    async with aclosing(contestant):
        load_ms = (time.monotonic() - began) * 1000
        move_ms = await contestant.time_a_move(job.settings.move_ms)
    check = Check(entry.name, load_ms=round(load_ms), move_ms=round(move_ms, 1))
    return messages.Checked(check, contestant.take_printed())


def _without_play(fixture: messages.Fixture, winner: int | None, reason: str) -> PlayedGame:
    players, number, opening = fixture.players, fixture.round, fixture.opening
    return PlayedGame(players, number, opening, len(opening), winner, reason, ended_at=time.time())


async def _main(line: socket.socket) -> None:
    worker = Worker(*await asyncio.open_connection(sock=line))
    with (
        TemporaryDirectory(prefix="dropfour-worker-", ignore_cleanup_errors=True) as folder,
        FORK_SERVER.in_use(),
    ):
        work = asyncio.create_task(worker.work(Path(folder).resolve()))
        try:
            listening = asyncio.create_task(worker.listen())
            await asyncio.wait([work, listening], return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
            with suppress(asyncio.CancelledError):
                await work


if __name__ == "__main__":
    # What a runner would log goes to each entrant's own log instead.
    logging.disable()
    line = socket.socket(fileno=int(sys.argv[1]))
    line.set_inheritable(False)
    with suppress(KeyboardInterrupt):
        run(_main(line))
    os._exit(0)  # A thread may still be waiting for a bot that hangs as it loads.
