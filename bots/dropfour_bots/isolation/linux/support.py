"""Whether this kernel can confine."""

import errno
import os
import platform
import re
import sys
from concurrent.futures import ThreadPoolExecutor

assert sys.platform == "linux"

from dropfour_bots.isolation.linux import landlock, seccomp, system_calls

_LANDLOCK_SINCE = (5, 13)


def obstacle() -> str:
    """Why it cannot, or nothing."""
    if not system_calls.IS_SUPPORTED:
        return f"confinement needs 64-bit Python on x86-64 or Arm, and this is {platform.machine()}"
    try:
        landlock.version()
    except OSError as error:
        return why_no_landlock(error, platform.release())
    try:
        # A filter binds only its own thread, and goes with it.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_try_a_filter).result()
    except OSError as error:
        if error.errno == errno.EBUSY:
            return (
                "a container manager, or WSL's mirrored networking, "
                "holds the one seccomp listener that a process can have"
            )
        return f"this system refuses a seccomp filter with a listener ({error.strerror})"
    return ""


def why_no_landlock(error: OSError, release: str) -> str:
    """The cause of the error that a kernel of this release gave when asked for Landlock."""
    if error.errno == errno.EOPNOTSUPP:
        return "Landlock is switched off in this kernel, whose lsm= boot option must name it"
    if tuple(map(int, re.findall(r"\d+", release)[:2])) < _LANDLOCK_SINCE:
        return f"Landlock needs Linux 5.13 or later, and this kernel says that it is {release}"
    if error.errno == errno.ENOSYS:
        return "this kernel was built without Landlock, or a container hides it"
    return f"a container or a security policy withholds Landlock ({error.strerror})"


def _try_a_filter() -> None:
    seccomp.forbid_new_privileges()
    os.close(seccomp.install(seccomp.ALLOW))
