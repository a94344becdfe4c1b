"""Whether a command was given anything on standard input."""

import os
import select
import stat
import sys


def has_input(*, patience: float) -> bool:
    """Whether it is an unread file, or a pipe that speaks within `patience` seconds.

    A script's commands inherit its input, which may be half read, or stay silent for ever.
    """
    try:
        number = sys.stdin.fileno()
        status = os.fstat(number)
        if stat.S_ISREG(status.st_mode):
            return status.st_size > 0 and os.lseek(number, 0, os.SEEK_CUR) == 0
        if not stat.S_ISFIFO(status.st_mode):
            return False
        if sys.platform == "win32":  # It cannot wait on a pipe for a time.
            return patience > 0
        return bool(select.select([number], [], [], patience)[0])
    except (AttributeError, OSError, ValueError):
        return False
