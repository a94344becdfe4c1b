"""What a confined bot may see, and whether this system can hold it to that."""

import os
import re
import shlex
import shutil
import site
import sys
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from dropfour_bots.isolation import withheld
from dropfour_bots.isolation.cores import own_core
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.news import Account, Confinement, Denied
from dropfour_bots.isolation.readable import (
    installed_paths,
    readable_paths,
    real_paths,
    withheld_paths,
)
from dropfour_protocol import DropfourError
from dropfour_protocol.files import home

if sys.platform == "linux":
    from dropfour_bots.isolation.linux import landlock, other_user, support

ENFORCED = "confined by Landlock and seccomp: own files and processes only, no network"

_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
_HARMLESS_VARIABLE = re.compile(
    r"PATH|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|JAVA_HOME|\w+_NUM_THREADS"
    r"|PYTHON(HASHSEED|HOME|PATH|UNBUFFERED|UTF8)"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|NUMBER_OF_PROCESSORS|PROCESSOR_\w+"
)
_DENIALS = {
    "write": "writing {}",
    "connect": "connecting to {}",
    "network": "the network",
    "signal": "a signal to another process",
    "trace": "tracing a process",
    "adjust": "changing the priority or limits of another process",
}


class CannotConfine(DropfourError):
    """The confinement that was asked for cannot be had."""


@cache
def obstacle() -> str:
    """Why this system cannot confine, or nothing."""
    if sys.platform == "linux":
        return support.obstacle()
    return "confinement needs Linux"


def is_enforced(limits: Limits) -> bool:
    """Whether a bot with these limits is confined here. Raises CannotConfine."""
    if limits.confine == "require" and obstacle():
        raise CannotConfine(
            f"cannot confine bots, since {obstacle()}; "
            "--confine off would run them anyway, able to read and change all that you can"
        )
    return limits.confine != "off" and not obstacle()


def describe(why_not: str) -> str:
    """What `auto` comes to on a system with this obstacle."""
    if why_not:
        return f"not confined, since {why_not}; they can read and change all that you can"
    return ENFORCED


def describe_denial(denied: Denied) -> str:
    if denied.action == "solver":
        return withheld.DENIAL
    if denied.action == "read":
        what, flag = f"reading {denied.path}", f"--allow-read {shlex.quote(denied.path)}"
    else:
        what, flag = _DENIALS[denied.action].format(denied.path), "only --confine off"
    return f"Confinement denied {what}; {flag} would allow it"


def promise(limits: Limits, private: Iterable[Path] = ()) -> str:
    """Say what bots with these limits are held to here, or raise CannotConfine."""
    if is_enforced(limits):
        require_hidden(limits, private)
    return describe(obstacle())


def require_hidden(limits: Limits, private: Iterable[Path] = ()) -> None:
    """Refuse to call it confinement if these, the tokens or the bots' copies could be read."""
    for path in [*private, home(), Path(tempfile.gettempdir())]:
        for folder in [*installed_paths(), *limits.allow_read]:
            if path.resolve().is_relative_to(folder):
                cure = "narrow --allow-read" if folder in limits.allow_read else "move it"
                raise CannotConfine(f"{path} is within {folder}, which bots may read; {cure}")


def harmless_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """Those that programs need in order to start, with our own Python first on the PATH."""
    kept = {name: value for name, value in variables.items() if _HARMLESS_VARIABLE.fullmatch(name)}
    kept["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), kept.get("PATH", os.defpath)])
    return kept | {"PYTHONUSERBASE": site.getuserbase(), "USER": "bot", "LOGNAME": "bot"}


def home_variables(folder: Path) -> dict[str, str]:
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))


def plan(
    limits: Limits, program: str | None, folder: Path, temporary: Path, shared: Path
) -> Confinement:
    """For a bot that works in `folder`. The `program` that runs it may be installed anywhere."""
    # One in the folder is the bot's to replace with a link, and needs no rule.
    is_outside = program and ("/" not in program or program.startswith("/"))
    installed = shutil.which(program) if program and is_outside else None
    readable, listable = readable_paths(limits.allow_read, limits.allow_solver)
    return Confinement(
        landlock=_landlock_version(),
        listable=listable,
        readable=[*readable, *real_paths([installed] if installed else [])],
        withheld=[] if limits.allow_solver else withheld_paths(),
        writable=real_paths([folder, temporary]),
        devices=_DEVICES,
        shared=str(shared),
        processes=limits.processes,
        disk_mb=limits.disk_mb,
        core=own_core() if limits.one_core else None,
    )


def needs_other_user() -> bool:
    """Whether we cannot confine, but are root on Linux, and so can use another user instead."""
    return sys.platform == "linux" and os.geteuid() == 0 and bool(obstacle())


def shut_out_other_users(limits: Limits, private: Iterable[Path]) -> str:
    """Get ready to run bots as other users, and say so. Raises CannotConfine."""
    if sys.platform == "linux" and (why_not := other_user.shut_out(limits, private)):
        raise CannotConfine(
            f"cannot confine bots, since {obstacle()}, nor run them as another user, {why_not}; "
            "--confine off would run them as root"
        )
    return f"run as users of their own, since {obstacle()}"


def account(limits: Limits, folder: Path, temporary: Path) -> Account | None:
    if sys.platform == "linux" and limits.as_other_user:
        return other_user.account_for(limits, folder, temporary)
    return None


def _landlock_version() -> int:
    if sys.platform == "linux":
        return landlock.version()
    return 0
