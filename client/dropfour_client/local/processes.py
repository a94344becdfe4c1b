"""Servers and bots as child processes, which never outlive this one."""

import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from dropfour_bots.isolation.process import ChildProcess
from dropfour_bots.spec import Spec
from dropfour_client.local.identity import new_token
from dropfour_client.local.logs import log_path
from dropfour_protocol.connection import Connection, connected
from dropfour_protocol.files import home
from dropfour_protocol.messages import PROTOCOL, Hello
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.safety import child_environment
from dropfour_protocol.threads import in_thread


@dataclass(frozen=True)
class Command:
    """A running `dropfour` command, for the event loop."""

    title: str
    child: ChildProcess

    @property
    def pid(self) -> int:
        return self.child.process.pid

    async def ready(self) -> str:
        """Wait until a server listens (giving its URL) or a bot is welcomed. Call it once."""
        return await in_thread(lambda: self.child.ready(self.title))

    async def wait(self) -> int:
        return await in_thread(self.child.process.wait)

    async def stop(self) -> None:
        await in_thread(self.child.stop)


@dataclass(frozen=True)
class OwnServer:
    """A server that this process started, and so operates."""

    url: str
    operator_token: str
    command: Command

    def as_operator(self) -> AbstractAsyncContextManager[Connection]:
        return connected(self.url, Hello(PROTOCOL, token=self.operator_token))


@asynccontextmanager
async def _command(
    arguments: Sequence[str],
    *,
    title: str,
    variables: Mapping[str, str],
    log: Path | None = None,
) -> AsyncIterator[Command]:
    """Run `dropfour ARGUMENTS`. Its output is appended to `log`, or else dropped."""
    environment = {**child_environment(), "DROPFOUR_HOME": str(home()), **variables}
    with (log or Path(os.devnull)).open("ab") as file:
        child = ChildProcess("dropfour_client", arguments, environment=environment, log=file)
    command = Command(title, child)
    try:
        yield command
    finally:
        await command.stop()


@asynccontextmanager
async def server_process(
    *options: str, operator_token: str, log: Path | None = None
) -> AsyncIterator[OwnServer]:
    async with _command(
        ["serve", *options],
        title="the server",
        variables={"DROPFOUR_OPERATOR_TOKEN": operator_token},
        log=log,
    ) as command:
        yield OwnServer(await command.ready(), operator_token, command)


def private_server(
    *options: str, rules: Rules = STANDARD
) -> AbstractAsyncContextManager[OwnServer]:
    """A server on a free loopback port, with a database that vanishes with it."""
    return server_process(
        "--port=0", "--db=:temporary:", f"--rules={rules}", *options, operator_token=new_token()
    )


def bot_process(
    spec: Spec,
    url: str,
    *,
    name: str,
    token: str | None = None,
    ladder: bool = False,
    log: Path | None = None,
) -> AbstractAsyncContextManager[Command]:
    """Start a bot; await `ready()` on it. A house bot's name needs the operator's token."""
    options = [f"--server={url}", f"--name={name}", "--quiet"]
    options += [] if ladder else ["--no-ladder"]
    return _command(
        ["bot", *options, "--", str(spec)],
        title=name,
        variables={"DROPFOUR_TOKEN": token or new_token()},
        log=log,
    )


def hosting_process(
    url: str, operator_token: str, options: Sequence[str]
) -> AbstractAsyncContextManager[Command]:
    """Start the hosting that any other may take over from; await `ready()` on it."""
    return _command(
        ["hosting", "--standby", f"--server={url}", *options],
        title="hosting",
        variables={"DROPFOUR_OPERATOR_TOKEN": operator_token},
        log=log_path("hosting"),
    )


def house_process(
    service: str, url: str, operator_token: str
) -> AbstractAsyncContextManager[Command]:
    """Start `sparring` or `analysis`; await `ready()` on it."""
    return _command(
        ["house", service, f"--server={url}"],
        title=service,
        variables={"DROPFOUR_TOKEN": operator_token},
        log=log_path(service),
    )


async def compile_solver(rules: Rules) -> None:
    """Reviewing any game leaves the compiled code on disk."""
    review = ["review", rules.column_names[0], f"--rules={rules}", "--seconds=0.01"]
    async with _command(review, title="the solver", variables={}) as command:
        await command.wait()
