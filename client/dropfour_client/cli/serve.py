import asyncio
import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.limits import ConfineOptions
from dropfour_client.cli.options.course_file import course_value
from dropfour_client.cli.options.league import LeagueCommand, hosting_options, league_options
from dropfour_client.cli.options.rules import RULES, RULES_HELP
from dropfour_protocol import DropfourError
from dropfour_protocol.accounts import projector_link
from dropfour_protocol.files import FileError, home
from dropfour_protocol.messages import DEFAULT_HOST, DEFAULT_PORT, GRACE_MS
from dropfour_protocol.rules import STANDARD, Rules

if TYPE_CHECKING:
    from dropfour_server.server import ServerSettings

log = logging.getLogger(__name__)

_Command = Callable[..., None]
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_WEB_FOLDER = Path(__file__).parent.parent / "web"
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}


def _option(flag: str, **details: Any) -> Callable[[_Command], _Command]:
    variable = "DROPFOUR_" + flag.removeprefix("--").replace("-", "_").upper()
    shown = "default" in details
    return click.option(flag, envvar=variable, show_envvar=True, show_default=shown, **details)


def _public_url(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    if not text:
        return None
    with suppress(ValueError):
        parts = urlsplit(text.strip())
        is_plain = not (parts.username or parts.query or parts.fragment or parts.port == 0)
        if parts.scheme in ("http", "https") and parts.hostname and is_plain:
            return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}/"
    raise click.BadParameter("write it as a browser shows it, like https://example.org/arena")


@click.command(cls=LeagueCommand)
@_option("--host", default=DEFAULT_HOST, help="0.0.0.0 opens the server to the network.")
@_option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 picks a free one.")
@_option(
    "--db",
    metavar="PATH_OR_URL",
    help="A SQLite file or a postgresql:// URL; by default, one in the data folder for each board.",
)
@_option("--rules", type=RULES, default=str(STANDARD), help=RULES_HELP)
@_option("--house-bots", is_flag=True, help="Run the built-in bots too.")
@_option("--no-analysis", is_flag=True, help="Start no analysis process, even when it is wanted.")
@league_options(_option)
@_option(
    "--grace-ms",
    type=click.IntRange(0, 60_000),
    metavar="MS",
    default=GRACE_MS,
    help="Extra time on every move, for the network's delays.",
)
@_option(
    "--ping-seconds",
    type=click.FloatRange(0.1, 3600),
    metavar="S",
    default=15,
    help="How often to ping each client, and how long to wait for its answer.",
)
@_option("--tls-cert", type=_FILE, help="A PEM certificate chain, to serve wss://.")
@_option("--tls-key", type=_FILE, help="Its private key, unless that file holds it.")
@_option(
    "--public-url",
    metavar="URL",
    callback=_public_url,
    help="The address that browsers open, if it has a domain name or a proxy.",
)
@_option("--allow-origin", multiple=True, metavar="ORIGIN", help="A web origin that may connect.")
@_option("--behind-proxy", is_flag=True, help="Take clients' addresses from X-Forwarded-For.")
@_option(
    "--backup-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save backups in this folder, while games go on.",
)
@_option(
    "--backup-hours",
    type=click.FloatRange(0.0001, 24 * 366),
    metavar="H",
    default=6,
    help="The time between backups.",
)
@_option(
    "--backup-keep",
    type=click.IntRange(1),
    metavar="N",
    default=28,
    help="How many of the newest backups to keep.",
)
def command(
    host: str,
    port: int,
    db: str | None,
    rules: Rules,
    house_bots: bool,
    no_analysis: bool,
    uploads: bool,
    no_hosting: bool,
    confining: ConfineOptions,
    hosted_move_ms: int,
    hosted_bank_ms: int,
    grace_ms: int,
    ping_seconds: float,
    tls_cert: Path | None,
    tls_key: Path | None,
    public_url: str | None,
    backup_dir: Path | None,
    backup_hours: float,
    backup_keep: int,
    allow_origin: tuple[str, ...],
    behind_proxy: bool,
) -> None:
    """Run the server, until Ctrl-C. Running games are saved, and resume at the next start.

    The operator's token is DROPFOUR_OPERATOR_TOKEN, or else the file operator-token, which the
    first start makes in the data folder.
    """
    from dropfour_client.local.house import ANCHOR, HOUSE_NAMES
    from dropfour_client.local.identity import operator_token
    from dropfour_client.local.running import run_until_stopped
    from dropfour_client.local.system import allow_open_files
    from dropfour_server.clock import TimeControl
    from dropfour_server.limits import CONNECTIONS
    from dropfour_server.listening import tls_context
    from dropfour_server.server import ServerSettings
    from dropfour_server.upkeep import BackupPlan

    given = click.get_current_context().get_parameter_source
    if not backup_dir and {given("backup_hours"), given("backup_keep")} != {
        ParameterSource.DEFAULT
    }:
        raise DropfourError("backups need a folder too; add --backup-dir")
    if tls_key and not tls_cert:
        raise DropfourError("--tls-key needs its certificate too; add --tls-cert")
    if not (hosted_move_ms or hosted_bank_ms):
        raise DropfourError("--hosted-move-ms 0 leaves no time; give some with --hosted-bank-ms")
    db = db or str(home() / rules.file_name("arena.db"))
    hosting = hosting_options(db, confining, uploads=uploads, no_hosting=no_hosting)
    settings = ServerSettings(
        database=db,
        hosted_clock=TimeControl(hosted_move_ms, hosted_bank_ms) if uploads else None,
        due=due.timestamp() if (due := course_value("due")) else None,
        show_join_link=_show_join_link,
        rules=rules,
        operator_token=operator_token(),
        host=host,
        port=port,
        grace_ms=grace_ms,
        ping_seconds=ping_seconds,
        house_names=HOUSE_NAMES,
        anchor=ANCHOR,
        tls=tls_context(tls_cert, tls_key) if tls_cert else None,
        origins=allow_origin,
        behind_proxy=behind_proxy,
        web_folder=_WEB_FOLDER,
        log_folder=_log_folder(),
        public_url=public_url,
        backups=BackupPlan(backup_dir, backup_hours, backup_keep) if backup_dir else None,
        local_port=(house_bots or uploads or not no_analysis) and tls_cert is not None,
    )
    allow_open_files(2 * CONNECTIONS)
    # A full collection stops everyone's games: skip what is imported, and collect less often.
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    run_until_stopped(_serve(settings, house_bots, hosting, analysis=not no_analysis))


def _show_join_link(link: str) -> None:
    click.echo(f"To let people upload, give them {link}")
    click.echo(f"To show that on a room's screen, open {projector_link(link)}")


def _log_folder() -> Path | None:
    """A server that is given its token and its database needs no data folder."""
    from dropfour_client.local.logs import log_folder

    with suppress(FileError, OSError):
        return log_folder()
    return None


async def _serve(
    settings: "ServerSettings", house_bots: bool, hosting: list[str] | None, *, analysis: bool
) -> None:
    from dropfour_client.local.house import House
    from dropfour_protocol.connection import is_loopback
    from dropfour_server.server import serve

    tasks: list[asyncio.Task[None]] = []
    analysis_wanted = asyncio.Event()

    async def analyse_when_wanted(house: House) -> None:
        # Many servers are never asked.
        await analysis_wanted.wait()
        await house.run_analysis()

    def on_listening(port: int, local_port: int | None) -> None:
        log.info("Listening on %s", _url(settings, settings.host, port))
        log.info("Play or watch in a browser at %s", settings.join_url(port))
        if is_loopback(settings.host) and not settings.public_url:
            log.info("Only this machine can connect; --host 0.0.0.0 lets phones and others in")
        url = _url(settings, _EVERY_ADDRESS.get(settings.host, settings.host), port)
        parent_link.report(url)
        house_url = f"ws://{DEFAULT_HOST}:{local_port}" if local_port else url
        house = House(house_url, settings.operator_token, settings.rules)
        tasks.append(asyncio.create_task(analyse_when_wanted(house)))
        if hosting is not None:
            tasks.append(asyncio.create_task(house.run_hosting(hosting)))
        if house_bots:
            tasks.append(asyncio.create_task(house.run()))

    try:
        await serve(settings, on_listening, analysis_wanted.set if analysis else None)
    finally:
        for task in tasks:
            task.cancel()
            await asyncio.wait([task])


def _url(settings: "ServerSettings", host: str, port: int) -> str:
    return f"{'wss' if settings.tls else 'ws'}://{f'[{host}]' if ':' in host else host}:{port}"
