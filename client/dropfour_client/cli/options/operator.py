"""What the operator's commands share: getting in, and asking before what cannot be undone."""

import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import click
from click.core import ParameterSource

from dropfour_client.cli.options.common import server_option
from dropfour_client.display.words import one_line
from dropfour_client.local.identity import operator_token_for
from dropfour_client.local.running import run
from dropfour_protocol import DropfourError
from dropfour_protocol.connection import Connection, Reply, connected
from dropfour_protocol.messages import PROTOCOL, Hello, ToServer

yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


def server_group(described: Callable[[], None]) -> click.Group:
    """Commands whose --server may stand before or after the subcommand."""

    @click.group(help=described.__doc__)
    @server_option
    @click.pass_context
    def group(context: click.Context, url: str) -> None:
        if context.get_parameter_source("url") is ParameterSource.COMMANDLINE:
            os.environ["DROPFOUR_SERVER"] = url

    return group


@asynccontextmanager
async def as_operator(url: str) -> AsyncIterator[Connection]:
    async with connected(url, Hello(PROTOCOL, token=operator_token_for(url))) as connection:
        if not connection.welcome.operator:
            raise DropfourError(
                f"only the operator of {url} may do that; set DROPFOUR_OPERATOR_TOKEN to its token"
            )
        yield connection


def ask_as_operator(url: str, request: ToServer, reply: type[Reply]) -> Reply:
    async def ask() -> Reply:
        async with as_operator(url) as connection:
            return await connection.ask(request, reply)

    return run(ask())


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    click.echo(f"{one_line(question)} This cannot be undone. [y/N] ", nl=False, err=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if answer.strip().lower() not in ("y", "yes"):
        click.echo(nl=not answer.endswith("\n") or not sys.stdin.isatty(), err=True)
        raise DropfourError("nothing was changed; answer y, or add --yes")
