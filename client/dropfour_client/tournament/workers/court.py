"""A worker's private server."""

import itertools

from dropfour_client.lab.batch.driver import Driver
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.workers.messages import Fixture
from dropfour_protocol.messages import Schedule


class Court:
    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self._numbers = itertools.count(1)

    async def play(self, fixture: Fixture, handles: tuple[str, str], move_ms: int) -> PlayedGame:
        """`handles` are the players' names on this server."""
        number = str(next(self._numbers))
        order = Schedule(number, handles, fixture.opening, move_ms=move_ms, seed=fixture.seed)
        (record,) = [record async for record in self.driver.play([order])]
        return PlayedGame(
            fixture.players,
            fixture.round,
            moves=record.moves,
            opening=record.opening,
            winner=record.winner,
            reason=record.reason,
            used_ms=(round(record.used_ms[0], 1), round(record.used_ms[1], 1)),
            ended_at=round(record.ended_at, 3),
        )
