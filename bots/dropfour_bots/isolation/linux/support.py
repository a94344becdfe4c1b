"""Whether this kernel can confine."""

import os
import platform
import sys
from concurrent.futures import ThreadPoolExecutor

assert sys.platform == "linux"

from dropfour_bots.isolation.linux import landlock, seccomp, system_calls


def obstacle() -> str:
    """Why it cannot, or nothing."""
    if not system_calls.IS_SUPPORTED:
        return f"confinement needs 64-bit Python on x86-64 or Arm, and this is {platform.machine()}"
    if not landlock.version():
        return "this kernel offers no Landlock, which needs Linux 5.13 or later"
    try:
        # A filter binds only its own thread, and goes with it.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_try_a_filter).result()
    except OSError as error:
        return f"this system refuses a seccomp filter with a listener ({error.strerror})"
    return ""


def _try_a_filter() -> None:
    seccomp.forbid_new_privileges()
    os.close(seccomp.install(seccomp.ALLOW))
