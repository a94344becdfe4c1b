"""Servers and bots as child processes, which never outlive this one."""

import asyncio
import json
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from dropfour_bots.isolation import parent_link
from dropfour_bots.spec import Spec
from dropfour_client.local.identity import new_token
from dropfour_protocol import DropfourError
from dropfour_protocol.connection import Connection, connected
from dropfour_protocol.files import home
from dropfour_protocol.messages import PROTOCOL, Hello
from dropfour_protocol.safety import child_environment

_STOP_SECONDS = 10
_LONGEST_REPORT = 1 << 20
_LARGEST_OLD_LOG = 1 << 20


class ChildFailed(DropfourError):
    """A server or a bot stopped before it was ready. The text is its own explanation."""


class ChildProcess:
    """A running `dropfour` command."""

    def __init__(
        self, title: str, process: asyncio.subprocess.Process, reports: asyncio.StreamReader
    ) -> None:
        self.title = title
        self.process = process
        self._reports = reports

    async def ready(self) -> str:
        """Wait until a server listens (giving its URL) or a bot is welcomed. Call it once."""
        report = json.loads(await self._reports.readline() or "{}")
        if "ready" in report:
            return str(report["ready"])
        status = await self.process.wait()
        raise ChildFailed(report.get("failure") or f"{self.title} stopped with status {status}")

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self.process.terminate()
        try:
            await asyncio.wait_for(self.process.wait(), _STOP_SECONDS)
        except TimeoutError:
            self.process.kill()
            await self.process.wait()


@dataclass(frozen=True)
class OwnServer:
    """A server that this process started, and so operates."""

    url: str
    operator_token: str
    child: ChildProcess

    def as_operator(self) -> AbstractAsyncContextManager[Connection]:
        return connected(self.url, Hello(PROTOCOL, token=self.operator_token))


def log_path(name: str) -> Path:
    """A log in the user's data folder. One that has grown large starts afresh."""
    path = home() / "logs" / f"{name}.log"
    path.parent.mkdir(exist_ok=True)
    if path.exists() and path.stat().st_size > _LARGEST_OLD_LOG:
        path.replace(path.with_suffix(".old.log"))
    return path


@asynccontextmanager
async def child_process(
    arguments: Sequence[str],
    *,
    title: str,
    variables: Mapping[str, str],
    log: Path | None = None,
    folder: Path | None = None,
) -> AsyncIterator[ChildProcess]:
    """Run `dropfour ARGUMENTS`. Its output is appended to `log`, or else dropped."""
    ours, theirs = socket.socketpair()
    reports, writer = await asyncio.open_connection(sock=ours, limit=_LONGEST_REPORT)
    try:
        with theirs, ExitStack() as files:
            process = await asyncio.create_subprocess_exec(
                # -P keeps a user's own random.py, in the working folder, off our import path.
                *(sys.executable, "-P", "-m", "dropfour_client", *arguments),
                env={
                    **child_environment(),
                    "DROPFOUR_HOME": str(home()),
                    parent_link.VARIABLE: str(theirs.fileno()),
                    **variables,
                },
                pass_fds=[theirs.fileno()],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=files.enter_context(log.open("ab")) if log else subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                # Ctrl-C reaches only us, and we stop our children in order.
                start_new_session=True,
            )
        child = ChildProcess(title, process, reports)
        try:
            yield child
        finally:
            await child.stop()
    finally:
        writer.close()


@asynccontextmanager
async def server_process(
    *options: str, operator_token: str, log: Path | None = None
) -> AsyncIterator[OwnServer]:
    async with child_process(
        ["serve", *options],
        title="the server",
        variables={"DROPFOUR_OPERATOR_TOKEN": operator_token},
        log=log,
    ) as child:
        yield OwnServer(await child.ready(), operator_token, child)


def private_server(*options: str) -> AbstractAsyncContextManager[OwnServer]:
    """A server on a free loopback port, with a database that vanishes with it."""
    return server_process("--port=0", "--db=:temporary:", *options, operator_token=new_token())


def bot_process(
    spec: Spec,
    url: str,
    *,
    name: str,
    token: str | None = None,
    slots: int | None = None,
    ladder: bool = False,
    log: Path | None = None,
    folder: Path | None = None,
) -> AbstractAsyncContextManager[ChildProcess]:
    """Start a bot; await `ready()` on it. A house bot's name needs the operator's token."""
    options = [f"--server={url}", f"--name={name}", "--quiet"]
    options += [f"--slots={slots}"] if slots else []
    options += [] if ladder else ["--no-ladder"]
    return child_process(
        ["bot", *options, "--", str(spec)],
        title=name,
        variables={"DROPFOUR_TOKEN": token or new_token()},
        log=log,
        folder=folder,
    )
