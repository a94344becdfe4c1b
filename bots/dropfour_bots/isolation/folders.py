"""Temporary folders that outside code has had the run of."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def private_folder() -> Iterator[Path]:
    """Removed afterwards, whatever has been made in it."""
    folder = TemporaryDirectory(prefix="dropfour-", ignore_cleanup_errors=True)
    try:
        yield Path(folder.name).resolve()
    finally:
        with suppress(RecursionError):
            folder.cleanup()
        # Python gives up on folders that are nested a thousand deep, or that it cannot list.
        if sys.platform != "win32" and Path(folder.name).exists() and shutil.which("rm"):
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, folder.name], capture_output=True, check=False)
