"""Landlock: the files that this process, and all that it starts, may use."""

import os
import stat
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress

assert sys.platform == "linux"

from dropfour_bots.isolation.linux.system_calls import call

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE, _DEVICE_IOCTL = 1 << 6 | 1 << 11, 1 << 14, 1 << 15
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _DEVICE_IOCTL

LIST = _READ_DIR
READ = _EXECUTE | _READ_FILE | _READ_DIR
WRITE = ~_MAKE_DEVICES

# How many rights over files each version of Landlock knows.
_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
_TCP, _TCP_SINCE = 0b11, 4
_SIGNALS_AND_SOCKETS, _SCOPES_SINCE = 0b11, 6
_ASK_VERSION = _PATH_BENEATH = 1


def version() -> int:
    """Raises OSError where the kernel has no Landlock, or withholds it."""
    return call("landlock_create_ruleset", 0, 0, _ASK_VERSION)


def restrict(rules: Iterable[tuple[str, int]], abi: int) -> None:
    """Deny everything but these rights beneath these paths. A missing path is passed over."""
    known = (1 << _RIGHTS[min(abi, max(_RIGHTS))]) - 1
    # The filter closes these two as well, since older kernels cannot.
    network, scopes = _TCP * (abi >= _TCP_SINCE), _SIGNALS_AND_SOCKETS * (abi >= _SCOPES_SINCE)
    handled = struct.pack("QQQ", known, network, scopes)
    ruleset = call("landlock_create_ruleset", handled, len(handled), 0)
    for path, rights in rules:
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            _allow(ruleset, path, rights & known)
    call("landlock_restrict_self", ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= _OF_A_FILE
    if rights:
        call("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)
