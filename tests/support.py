"""What tests of every part share."""

import asyncio
import inspect
import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
DROPFOUR = [sys.executable, "-P", "-m", "dropfour_client"]
PATIENCE = 120


def dropfour(*arguments, **options):
    """Run the command to its end, as a user would."""
    command = [*DROPFOUR, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


def dropfour_here(*arguments, cwd="."):
    """Run the command in this process, which saves its imports. Bots still get their own."""
    from dropfour_client import cli

    output, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        chdir(cwd),
        patch.dict(os.environ),
        redirect_stdout(output),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as ending,
    ):
        cli.run([*map(str, arguments)])
    texts = (stream.buffer.getvalue().decode() for stream in (output, errors))
    return subprocess.CompletedProcess(arguments, ending.value.code or 0, *texts)


async def eventually(condition, seconds=PATIENCE):
    """Wait until `condition()`, which may be a coroutine, is true, and return its value."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := (await value if inspect.isawaitable(value) else value):
                return value
            await asyncio.sleep(0.02)
