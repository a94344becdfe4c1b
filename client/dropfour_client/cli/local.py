"""What a bare `dropfour` does: a server, the house bots and the TUI, all on this machine."""

import logging
import sys

import click

from dropfour_client.local.house import House
from dropfour_client.local.identity import operator_token
from dropfour_client.local.logs import log_path
from dropfour_client.local.processes import OwnServer, server_process
from dropfour_client.local.running import run_until_stopped, until_one_ends
from dropfour_protocol import DropfourError, Rules


def open_local_arena(port: int, rules: Rules) -> None:
    run_until_stopped(_run(port, rules))


async def _run(port: int, rules: Rules) -> None:
    log = log_path("server")
    options = f"--port={port}", f"--rules={rules}"
    async with server_process(*options, operator_token=operator_token(), log=log) as server:
        house = House(server.url, server.operator_token, rules)

        async def watch_server() -> None:
            await server.command.wait()
            raise DropfourError(f"the local server stopped; {log} says why")

        await until_one_ends(watch_server(), house.run(), _show(server, house))


async def _show(server: OwnServer, house: House) -> None:
    if sys.stdin.isatty() and sys.stdout.isatty():
        from dropfour_client.tui import run_local

        # The lobby shows the house's status, and log lines would tear the screen.
        logging.getLogger("dropfour_client.local.house").disabled = True
        await run_local(server.url, server.operator_token, house.status)
    else:
        from dropfour_client.cli.ladder import print_changes

        click.echo(f"The arena is open at {server.url}. {house.status()}", err=True)
        await print_changes(server.url)
