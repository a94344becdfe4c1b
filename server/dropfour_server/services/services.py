"""Logging in, and answering requests about the past."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path
from typing import Any

from dropfour_protocol import Board, Reason, coaching
from dropfour_protocol import messages as wire
from dropfour_server.arena import Arena
from dropfour_server.arena.games.active_game import end_of
from dropfour_server.health import Health
from dropfour_server.rating_updater import RatingUpdater
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.admin import Admin
from dropfour_server.services.backups import BackupDownloads
from dropfour_server.services.deadline import Deadline
from dropfour_server.services.entrance import Entrance
from dropfour_server.services.events import Events
from dropfour_server.services.feeds import Feeds
from dropfour_server.services.hosting import Hosting
from dropfour_server.services.league import League
from dropfour_server.services.lobby import Lobby
from dropfour_server.services.orders import Orders
from dropfour_server.services.peer import ServicePeer
from dropfour_server.services.renaming import Renaming
from dropfour_server.services.seasons import Seasons
from dropfour_server.services.uploads import Uploads
from dropfour_server.store import games, players, progress
from dropfour_server.store.database import Database

_UNTIMED = (None, None)


class Services:
    def __init__(
        self,
        arena: Arena,
        accounts: Accounts,
        database: Database,
        rating_updater: RatingUpdater,
        log_folder: Path | None,
        deadline: Deadline,
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._entrance = entrance = Entrance(accounts)
        self._database = database
        self._rating_updater = rating_updater
        self._feeds = Feeds()
        self._lobby = Lobby(arena, accounts, rating_updater, self._feeds)
        self.orders = Orders(arena, database)
        self._backups = BackupDownloads(database)
        self.hosting = Hosting(arena, accounts, database)
        self._uploads = Uploads(
            arena, accounts, entrance, database, self.hosting, deadline, rating_updater
        )
        self.events = Events(arena, accounts, database, self._feeds)
        self._seasons = Seasons(database, rating_updater, self._lobby)
        renaming = Renaming(
            arena, accounts, database, rating_updater, self.hosting, self.events, log_folder
        )
        self.league = League(accounts, entrance, database, deadline, renaming)
        self._eraser = renaming.eraser
        self.health = health = Health()
        health.watch("Hosting is failing", self.hosting.trouble)
        health.watch("There is no room for more uploads", self._uploads.space_trouble)
        health.watch("The temporary folder is full", lambda: self._uploads.temporary_trouble)
        health.watch("A removed player is not yet erased", lambda: self._eraser.trouble)
        admin = Admin(
            arena, accounts, database, rating_updater, self.events, renaming, self._seasons, health
        )
        self.handlers: dict[type[wire.ToServer], Callable[[ServicePeer, Any], Awaitable[None]]] = {
            wire.Watch: self._watch,
            wire.GetStandings: self._get_standings,
            wire.GetLiveGames: self._get_live_games,
            wire.GetProfile: self._get_profile,
            wire.GetGames: self._get_games,
            coaching.GetProgress: self._get_progress,
            coaching.KeepProgress: self._keep_progress,
            wire.Backup: self._backups.send_piece,
            **self._uploads.handlers,
            **self.events.handlers,
            **self.league.handlers,
            **admin.handlers,
        }

    def start(self, tasks: asyncio.TaskGroup) -> None:
        tasks.create_task(self._feeds.run())
        tasks.create_task(self.orders.run())
        tasks.create_task(self.hosting.run())
        tasks.create_task(self._uploads.watch_space())
        tasks.create_task(self._eraser.run())
        tasks.create_task(self.events.keep_saved())

    async def log_in(self, peer: ServicePeer, hello: wire.Hello) -> None:
        if not (hello.any_rules or (rules := self._arena.rules).is_standard):
            raise Refusal(
                "unsupported_rules",
                f"this arena plays on {rules.columns} columns and {rules.rows} rows, with lines "
                f"of {rules.connect}; upgrade your client, or have it say `any_rules` in its hello",
            )
        if bot := self._arena.hosting_jobs.holder_of(hello.name or "", hello.token or ""):
            self._arena.join_hosted(peer, bot)
            return
        account = await self._entrance.sign_in(hello, peer.address)
        peer.is_operator = self._accounts.is_operator(hello.token)
        peer.batches = hello.batch
        self._arena.join(peer, account, hello)
        own = peer.player.games if peer.player else set()
        if missed := [game_id for game_id in dict.fromkeys(hello.games) if game_id not in own]:
            peer.queue(lambda: self._tell_missed_ends(peer, missed))

    def log_out(self, peer: ServicePeer) -> None:
        self._arena.leave(peer)
        self._feeds.forget(peer)
        self._backups.forget(peer)
        self.orders.note_departure()
        self.hosting.note_departure(peer)
        self._uploads.transfers.drop(peer)

    async def all_standings(self) -> list[wire.Standing]:
        await self._rating_updater.up_to_date()
        return list(self._lobby.rows().values())

    async def _tell_missed_ends(self, peer: ServicePeer, game_ids: Collection[str]) -> None:
        # Someone else's running game has not ended, and must not be called aborted.
        game_ids = [
            game_id for game_id in game_ids if game_id not in self._arena.active_games.by_id
        ]
        records = await self._database.read_when_able(games.find, game_ids, self._arena.rules)
        for game_id in game_ids:
            record = records.get(game_id)
            peer.send(end_of(record) if record else wire.End(game_id, (), Reason.ABORTED.value))

    async def _watch(self, peer: ServicePeer, watch: wire.Watch) -> None:
        if active := self._arena.active_games.by_id.get(watch.game):
            self._arena.active_games.watch(peer, active)
        else:
            game = await self._finished_game(watch.game)
            position = _last_position(game)
            if terms := self._arena.sittings.terms.get(game.game):
                position.clock, position.score = terms.clock, terms.score
            peer.send(position)
            peer.send(end_of(game))

    async def _get_standings(self, peer: ServicePeer, request: wire.GetStandings) -> None:
        await self._rating_updater.up_to_date()
        if request.season is not None:
            peer.send(await self._seasons.standings(request.season, request.skip))
        elif request.skip:
            peer.send(self._lobby.standings_page(request.skip))
        else:
            self._lobby.standings.request(peer, follow=request.follow)

    async def _get_live_games(self, peer: ServicePeer, request: wire.GetLiveGames) -> None:
        self._lobby.live_games.request(peer, follow=request.follow)

    async def _get_profile(self, peer: ServicePeer, request: wire.GetProfile) -> None:
        account = self._accounts.named(request.name)
        await self._rating_updater.up_to_date()
        chart = await self._database.read(players.rating_chart, account.name)
        opponents = await self._rating_updater.opponents(account.name)
        standing = self._lobby.rows().get(account.name)
        if standing and standing.shown and (not chart or chart[-1][1] != standing.shown):
            chart.append((time.time(), standing.shown))
        player = self._arena.players.find(account.name)
        facts = account.name, account.kind, (*chart,), (*opponents,)
        peer.send(wire.Profile(*facts, standing, player.about if player else ""))

    async def _get_games(self, peer: ServicePeer, request: wire.GetGames) -> None:
        if request.game is not None:
            peer.send(wire.Games((await self._finished_game(request.game),)))
            return
        page = await self._database.read(
            games.page,
            self._arena.rules,
            player=None if request.player is None else self._accounts.named(request.player).name,
            cursor=request.cursor,
            limit=request.limit,
            oldest_first=request.oldest_first,
            with_thoughts=request.thoughts,
        )
        peer.send(page)

    async def _get_progress(self, peer: ServicePeer, request: coaching.GetProgress) -> None:
        peer.send(coaching.KeptProgress(await self._database.read(progress.load, _person(peer))))

    async def _keep_progress(self, peer: ServicePeer, request: coaching.KeepProgress) -> None:
        await self._database.write(progress.save, _person(peer), request.progress)

    async def _finished_game(self, game_id: str) -> wire.GameRecord:
        if record := await self._database.read(games.whole, game_id, self._arena.rules):
            return record
        raise Refusal("unknown_game", f"there is no finished game {game_id!a}", game_id)


def _person(peer: ServicePeer) -> str:
    if peer.player is None or not peer.player.is_human:
        raise Refusal("not_allowed", "puzzle progress is kept for people; sign in as one")
    return peer.player.name


def _last_position(game: wire.GameRecord) -> wire.Position:
    line = Board.after(game.moves, rules=game.rules).winning_plies()
    facts = game.game, game.players, game.moves, game.rated
    return wire.Position(*facts, _UNTIMED, _UNTIMED, game.opening, line, thoughts=game.thoughts)
