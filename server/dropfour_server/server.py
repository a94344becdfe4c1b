"""Starts the parts of the server, and stops them in an order that loses nothing."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from websockets.asyncio import server as websockets

from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.connection import is_loopback
from dropfour_protocol.messages import DEFAULT_HOST, DEFAULT_PORT, GRACE_MS
from dropfour_protocol.rules import STANDARD
from dropfour_server import limits
from dropfour_server.arena import Arena
from dropfour_server.clock import TimeControl
from dropfour_server.fair_time import TICK_SECONDS, FairTime
from dropfour_server.gateway.admission import Admission
from dropfour_server.gateway.gateway import Gateway
from dropfour_server.gateway.guarded_socket import GuardedSocket
from dropfour_server.gateway.origins import Origins
from dropfour_server.gateway.routes import Routes
from dropfour_server.gateway.site import Site
from dropfour_server.listening import BACKLOG, listen, reachable_host
from dropfour_server.metrics import Metrics
from dropfour_server.rating_updater import RatingUpdater
from dropfour_server.recorder import Recorder
from dropfour_server.records import FinishedGame
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.deadline import Deadline
from dropfour_server.services.services import Services
from dropfour_server.store import games
from dropfour_server.store.database import Database, open_database
from dropfour_server.store.errors import StorageError
from dropfour_server.upkeep import BackupPlan, Backups, drop_old_thoughts, watch_for_damage

log = logging.getLogger(__name__)

OnListening = Callable[[int, int | None], None]

_LAST_SAVE_SECONDS = 8
_GOODBYE_SECONDS = 2


@dataclass(frozen=True, kw_only=True)
class ServerSettings:
    database: str
    operator_token: str = field(repr=False)
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    grace_ms: int = GRACE_MS
    ping_seconds: float = 15
    house_names: Set[str] = frozenset()
    anchor: str = ""
    rules: Rules = STANDARD
    tls: ssl.SSLContext | None = None
    origins: Sequence[str] = ()
    behind_proxy: bool = False
    # A second, plain port on loopback: our own bots could not match a certificate's name there.
    local_port: bool = False
    web_folder: Path | None = None  # The browser client's files.
    log_folder: Path | None = None  # Where a removed player's name is masked in each *.log.
    public_url: str | None = None
    backups: BackupPlan | None = None
    hosted_clock: TimeControl | None = None  # Set where the server takes uploads.
    # Not through the log, since the link holds a secret.
    show_join_link: Callable[[str], None] | None = None
    due: float | None = None  # The course's deadline, in seconds since 1970.

    @property
    def is_reachable(self) -> bool:
        """Whether other machines can connect."""
        return not is_loopback(self.host) or self.behind_proxy or self.public_url is not None

    def join_url(self, port: int) -> str:
        """The address that people open in a browser."""
        host = reachable_host(self.host)
        host = f"[{host}]" if ":" in host else host
        return self.public_url or f"{'https' if self.tls else 'http'}://{host}:{port}/"


async def serve(
    settings: ServerSettings,
    on_listening: OnListening,
    start_analyst: Callable[[], None] | None = None,
) -> None:
    """Run until cancelled. `on_listening` is given the port, and the local port if there is one.

    `start_analyst` is called whenever a question finds no analysis process.
    """
    if len(settings.operator_token) < limits.SHORTEST_TOKEN:
        raise DropfourError(
            f"the operator's token needs {limits.SHORTEST_TOKEN} characters or more"
        )
    with (
        listen(settings.host, settings.port) as listener,
        open_database(settings.database, settings.rules) as database,
    ):
        await _Server(settings, database, start_analyst).run(listener, on_listening)


class _Server:
    def __init__(
        self, settings: ServerSettings, database: Database, start_analyst: Callable[[], None] | None
    ) -> None:
        self._settings = settings
        self._database = database
        self._time = FairTime()
        self._accounts = Accounts(
            database,
            operator_token=settings.operator_token,
            house_names=settings.house_names,
            uploads_need_leave=settings.is_reachable and settings.hosted_clock is not None,
        )
        self._deadline = Deadline(database, settings.due)
        self._arena = Arena(
            self._time.now_ms,
            grace_ms=settings.grace_ms,
            is_registered=lambda name: self._accounts.find(name) is not None,
            rng=Random(),
            rules=settings.rules,
        )
        self._arena.players.account_of = self._accounts.id_of
        self._arena.analysis.start_analyst = start_analyst
        self._rating_updater = RatingUpdater(self._arena, database, anchor=settings.anchor)
        self._recorder = Recorder(self._arena, database, self._on_committed)
        self._services = Services(
            self._arena,
            self._accounts,
            database,
            self._rating_updater,
            settings.log_folder,
            self._deadline,
        )
        origins = Origins(
            settings.origins,
            host=settings.host,
            public_url=settings.public_url,
            has_certificate=settings.tls is not None,
        )
        self._admission = Admission(origins=origins, behind_proxy=settings.behind_proxy)
        self._gateway = Gateway(self._arena, self._services, self._admission)
        self._metrics = self._measured()
        self._backups = Backups(database, settings.backups) if settings.backups else None
        if backups := self._backups:
            self._services.health.watch("Backups are failing", lambda: backups.trouble)

    async def run(self, listener: socket.socket, on_listening: OnListening) -> None:
        await self._accounts.load()
        await self._deadline.load()
        await self._rating_updater.load(self._accounts.voided())
        if self._settings.hosted_clock is not None:
            await self._services.hosting.enable(self._settings.hosted_clock)
        self._arena.restore(await self._database.read(games.load_running))
        await self._services.events.load()
        log.info("Opened %s; %d games resume", self._database.engines.title, self._running_games())
        port, local_port = listener.getsockname()[1], None
        self._services.league.url = self._settings.join_url(port)
        folder = self._settings.web_folder
        site = Site(folder, self._settings.join_url(port)) if folder else None
        servers = [await self._accept_on(listener, self._settings.tls, site)]
        if self._settings.local_port:
            servers.append(await self._accept_on(local := listen(DEFAULT_HOST, 0), None, None))
            local_port = local.getsockname()[1]
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._keep_time())
                tasks.create_task(self._recorder.run())
                tasks.create_task(self._rating_updater.run())
                self._services.start(tasks)
                tasks.create_task(watch_for_damage(self._database))
                tasks.create_task(drop_old_thoughts(self._database))
                if self._backups is not None:
                    tasks.create_task(self._backups.run())
                on_listening(port, local_port)
                if (link := self._services.league.join_link()) and self._settings.show_join_link:
                    self._settings.show_join_link(link)
        finally:
            await self._stop(servers)

    async def _accept_on(
        self, listener: socket.socket, tls: ssl.SSLContext | None, site: Site | None
    ) -> websockets.Server:
        return await websockets.serve(
            self._gateway.serve,
            sock=listener,
            backlog=BACKLOG,
            ssl=tls,
            create_connection=GuardedSocket,
            process_request=Routes(
                self._admission, self._services, self._database, self._metrics, site
            ).answer,
            server_header=None,
            compression=None,
            open_timeout=limits.HELLO_SECONDS,
            close_timeout=1,
            ping_interval=self._settings.ping_seconds,
            ping_timeout=self._settings.ping_seconds,
            max_size=limits.FRAME_BYTES,
            max_queue=4,
            # Never reached: the library would wait for ever, so the socket drops the peer first.
            write_limit=2 * limits.UNREAD_BYTES,
        )

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self._arena.tick(self._time.tick())
            self._recorder.tick()

    async def _stop(self, servers: list[websockets.Server]) -> None:
        self._gateway.stop_reading()
        self._arena.bookings.pause(True)
        loss = await self._save_last()
        self._gateway.flush()
        for server in servers:
            server.close()
        # A connection that has not begun its handshake would hold us up.
        closing = [asyncio.create_task(server.wait_closed()) for server in servers]
        await asyncio.wait(closing, timeout=_GOODBYE_SECONDS)
        if failure := "; ".join(filter(None, [loss, str(self._database.damage or "")])):
            raise StorageError(failure)

    async def _save_last(self) -> str | None:
        """Return what is lost, if anything is."""
        try:
            await asyncio.wait_for(
                self._recorder.flush(running_too=True, exactly=True), _LAST_SAVE_SECONDS
            )
        except (StorageError, TimeoutError):
            return (
                f"stopped while storage is down (unsaved results: {self._recorder.unsaved_results})"
                "; games resume from their last save"
            )
        with suppress(StorageError, TimeoutError):  # It only saves time at the next start.
            await asyncio.wait_for(self._rating_updater.checkpoint(), _LAST_SAVE_SECONDS)
        log.info("Stopped; %d running games are saved", self._running_games())
        return None

    def _on_committed(self, finished: Sequence[FinishedGame]) -> None:
        self._metrics.count(finished)
        self._rating_updater.note(finished)

    def _running_games(self) -> int:
        return len(self._arena.active_games.by_id)

    def _measured(self) -> Metrics:
        metrics = Metrics()
        metrics.gauge("connections", "Open websockets.", lambda: self._admission.connections)
        metrics.gauge("players_online", "Named players.", lambda: len(self._arena.players.online))
        metrics.gauge("games_running", "Games not yet announced.", self._running_games)
        metrics.gauge("storage_up", "1 while writes work.", lambda: not self._database.trouble)
        health = self._services.health
        metrics.gauge("problems", "Problems besides storage.", lambda: len(health.problems()))
        metrics.counter(
            "stalled_seconds",
            "Time since start that the server stood still, charged to no clock.",
            lambda: self._time.stalled_seconds,
        )
        return metrics
