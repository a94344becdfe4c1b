"""Ending a season, and reading one that has ended."""

import time

import sqlalchemy as sa

from dropfour_protocol.errors import listed
from dropfour_protocol.messages import Standing, Standings
from dropfour_protocol.names import name_key
from dropfour_server import limits
from dropfour_server.rating_updater import RatingUpdater, forget_checkpoint
from dropfour_server.refusal import Refusal
from dropfour_server.services.lobby import Lobby
from dropfour_server.store import seasons
from dropfour_server.store.database import Database
from dropfour_server.store.seasons import Season


class Seasons:
    def __init__(self, database: Database, rating_updater: RatingUpdater, lobby: Lobby) -> None:
        self._database = database
        self._rating_updater = rating_updater
        self._lobby = lobby

    async def end(self, name: str) -> None:
        if not (name.isprintable() and name.strip()):
            raise Refusal("malformed", "a season's name is one line of printable text")
        async with self._rating_updater.rebuilding() as last_game:
            past = await self._database.read(seasons.load)
            if _find(past, name):
                raise Refusal(
                    "name_taken", f"there has been a season called {name}; choose another"
                )
            rows = [row for row in self._lobby.rows().values() if row.games]
            season = Season(len(past) + 1, name.strip(), last_game, time.time())
            await self._database.write(_save, season, rows)

    async def standings(self, name: str, skip: int) -> Standings:
        past = await self._database.read(seasons.load)
        if (season := _find(past, name)) is None:
            known = f"there are {listed([one.name for one in past])}" if past else "none has ended"
            raise Refusal("unknown_season", f"no season is called {name[:64]!r}; {known}")
        rows = await self._database.read(seasons.standings, season)
        return Standings(tuple(rows[skip : skip + limits.STANDINGS_ROWS]), len(rows))


def _find(past: list[Season], name: str) -> Season | None:
    return next((season for season in past if name_key(season.name) == name_key(name)), None)


def _save(connection: sa.Connection, season: Season, rows: list[Standing]) -> None:
    seasons.save(connection, season, rows)
    forget_checkpoint(connection)
