"""Making this process fit its system, as a command starts."""

import io
import os
import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource

_LAST_STANDARD_STREAM = 2


def prepare_streams() -> None:
    # With a standard stream closed, a socket would take its number, and libuv would abort.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= _LAST_STANDARD_STREAM:
        os.set_inheritable(spare, True)
    os.close(spare)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe or a file in a code page, which few names fit.
            encoding = "utf-8" if sys.platform == "win32" else None
            # A name that the locale cannot spell must not cost the rest of the output.
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def allow_open_files(wanted: int) -> None:
    """Or as many as we may. Windows has no such limit on sockets."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def lower_priority() -> None:
    """Leave the processor to the server and the bots whenever they want it."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
