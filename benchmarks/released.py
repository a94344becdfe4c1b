"""Release 1.0 as a peer, taken from this repository's history and run on today's libraries."""

import compileall
import io
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DROPFOUR = (sys.executable, "-P", "-m", "dropfour_client")
RELEASE_1_0 = "9be83124718dec82dc1054c6939d85c5da3a9278"

_FOLDERS = ("protocol", "server", "bots", "client")


@contextmanager
def fresh_copy(commit: str) -> Iterator[dict[str, str]]:
    """The variables under which this Python imports that commit, as pip would leave it."""
    command = ["git", "archive", commit, *_FOLDERS]
    archive = subprocess.check_output(command, cwd=Path(__file__).parent.parent)
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(scratch, filter="data")
        compileall.compile_dir(scratch, quiet=1)
        yield {"PYTHONPATH": os.pathsep.join(str(Path(scratch, name)) for name in _FOLDERS)}


@contextmanager
def serving(variables: dict[str, str], *options: str) -> Iterator[tuple[str, int]]:
    """The address and process id of either release's server, with a data folder of its own."""
    with tempfile.TemporaryDirectory() as home:
        command = [*DROPFOUR, "serve", "--port=0", *options]
        environment = os.environ | variables | {"DROPFOUR_HOME": home}
        log = Path(home, "log")
        with (
            log.open("w") as file,
            subprocess.Popen(command, env=environment, stderr=file) as server,
        ):
            try:
                while not (url := re.search(r"ws://\S+(?=\s)", log.read_text())):
                    assert server.poll() is None, log.read_text()
                    time.sleep(0.01)
                yield url[0], server.pid
            finally:
                server.terminate()
