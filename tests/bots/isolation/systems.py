"""Runs the command as on a system that withholds something, which a seccomp filter imitates.

A system is `listener`, for one that holds the seccomp listener, or `CALL=ERRNO`.
"""

import errno
import os
import subprocess
import sys


def dropfour_on(system, *arguments, **options):
    command = [sys.executable, "-P", __file__, system, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


def imitate(system):
    from dropfour_bots.isolation.linux import seccomp

    seccomp.forbid_new_privileges()
    if system == "listener":
        os.set_inheritable(seccomp.install(seccomp.ALLOW), True)
        return
    name, error = system.split("=")
    seccomp.install_plain(seccomp.assemble({name: seccomp.fail(getattr(errno, error))}))


if __name__ == "__main__":
    imitate(sys.argv[1])
    os.execv(sys.executable, [sys.executable, "-P", "-m", "dropfour_client", *sys.argv[2:]])
