"""What tests of every part share."""

import asyncio
import inspect
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
DROPFOUR = [sys.executable, "-P", "-m", "dropfour_client"]
PATIENCE = 120


def dropfour(*arguments, **options):
    """Run the command to its end, as a user would."""
    command = [*DROPFOUR, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


async def eventually(condition, seconds=PATIENCE):
    """Wait until `condition()`, which may be a coroutine, is true, and return its value."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := (await value if inspect.isawaitable(value) else value):
                return value
            await asyncio.sleep(0.02)
