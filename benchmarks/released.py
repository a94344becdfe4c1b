"""Release 1.0 as a peer, taken from this repository's history and run on today's libraries."""

import io
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_COMMIT = "9be83124718dec82dc1054c6939d85c5da3a9278"
_FOLDERS = ("protocol", "server", "bots", "client")


@contextmanager
def release_1_0() -> Iterator[dict[str, str]]:
    """The variables under which this Python imports that release, and not today's code."""
    command = ["git", "archive", _COMMIT, *_FOLDERS]
    archive = subprocess.check_output(command, cwd=Path(__file__).parent.parent)
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(scratch, filter="data")
        yield {"PYTHONPATH": os.pathsep.join(str(Path(scratch, name)) for name in _FOLDERS)}
