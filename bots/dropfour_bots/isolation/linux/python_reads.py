"""How the guard hears of the reads that Landlock denies to a Python bot.

An import opens hundreds of files, and holding each would slow its start. So its reads go straight
to Landlock, and one that fails is made again with a flag that has the filter hold it.
"""

import _io
import builtins
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

assert sys.platform == "linux"

import posix

# It means nothing to a file.
HOLD_FLAG = os.O_NOCTTY


def report_denied_reads() -> None:
    # Imports list folders through `posix`, and open files through `_io`.
    places = {"open": (builtins, io, _io), "listdir": (os, posix), "scandir": (os, posix)}
    for name, modules in places.items():
        for module in modules:
            setattr(module, name, partial(_reporting, getattr(module, name)))


def _reporting(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    try:
        return function(*arguments, **options)
    except PermissionError as error:
        report_read(error.filename)
        raise


def report_read(path: Any) -> None:
    with suppress(OSError, TypeError):
        os.close(os.open(path, os.O_RDONLY | HOLD_FLAG))
