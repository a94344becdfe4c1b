"""Sharing the processor's cores among bots."""

import os
import socket
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_claims: list[socket.socket] = []


def usable_cores(at_most: int | None = None) -> int:
    """The cores this process may run on, less what a container's quota withholds."""
    affinity = getattr(os, "sched_getaffinity", None)  # macOS has none.
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = _CPU_QUOTA.read_text().split()
        cores = min(cores, int(quota) // int(period))
    return max(1, min(cores, at_most or cores))


@cache
def own_core() -> int | None:
    """A core for this process's bots, which no other process of ours has unless all are taken."""
    if sys.platform != "linux":
        return None
    allowed, here = os.sched_getaffinity(0), int(psutil.Process().cpu_num())
    # A socket's abstract name is a lock that needs no file, and ends with its process.
    _claims.append(claim := socket.socket(socket.AF_UNIX))
    for core in sorted(allowed, key=lambda core: core != here):
        with suppress(OSError):
            claim.bind(f"\0dropfour-core-{core}")
            return core
    return here
