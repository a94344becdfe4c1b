"""The games that the operator schedules, which wait until the store says that they are new."""

import asyncio

from dropfour_protocol import messages as wire
from dropfour_server.arena import Arena, Peer
from dropfour_server.store import games
from dropfour_server.store.database import Database


class Orders:
    def __init__(self, arena: Arena, database: Database) -> None:
        self._arena = arena
        self._database = database
        self._waiting = asyncio.Event()

    def schedule(self, peer: Peer, order: wire.Schedule) -> None:
        peer.require_operator()
        self._arena.scheduled_games.order(peer, order, running=self._arena.active_games.by_id)
        self._waiting.set()

    def note_departure(self) -> None:
        """A peer's waiting orders may have passed to an operator who repeated them."""
        self._waiting.set()

    async def run(self) -> None:
        """Look ordered ids up in groups, to find those that have been played already."""
        scheduled = self._arena.scheduled_games
        while True:
            await self._waiting.wait()
            self._waiting.clear()
            while orders := dict(scheduled.unconfirmed):
                played = await self._database.read_when_able(games.find, orders, self._arena.rules)
                scheduled.confirm(orders, played)
