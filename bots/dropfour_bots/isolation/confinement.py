"""What a confined bot may see, and whether this system can hold it to that."""

import glob
import importlib.util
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

from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.news import Confinement, Denied
from dropfour_protocol import DropfourError
from dropfour_protocol.files import home

if sys.platform == "linux":
    from dropfour_bots.isolation.linux import landlock, support

ENFORCED = "confined by Landlock and seccomp: own files and processes only, no network"

# Not all of /usr, since containers keep their work in /usr/src.
_SYSTEM = [
    *(
        f"{top}/{name}"
        for top in ("", "/usr", "/usr/local")
        for name in ("bin", "sbin", "lib*", "share", "include")
    ),
    *(
        f"/etc/{name}"
        for name in ("ld.so.*", "localtime", "timezone", "locale.alias", "os-release")
    ),
    *(f"/etc/{name}" for name in ("ssl/openssl.cnf", "crypto-policies", "mime.types", "fonts")),
    *(f"/etc/{name}" for name in ("python3*", "java*", "perl", "mono", "R")),
    *(f"/proc/{name}" for name in ("cpuinfo", "meminfo", "stat", "loadavg", "uptime")),
    *("/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage", "/nix/store"),
]
_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
_OUR_PACKAGES = (
    "dropfour",
    "dropfour_bots",
    "dropfour_client",
    "dropfour_protocol",
    "dropfour_server",
)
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
        for folder in [*_installed(), *limits.allow_read]:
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
    return Confinement(
        landlock=_landlock_version(),
        listable=_real(package.parent for package in _our_packages()),
        readable=[*_installed(), *limits.allow_read, *_real([installed] if installed else [])],
        writable=_real([folder, temporary]),
        devices=_DEVICES,
        shared=str(shared),
        processes=limits.processes,
        disk_mb=limits.disk_mb,
    )


def _landlock_version() -> int:
    if sys.platform == "linux":
        return landlock.version()
    return 0


@cache
def _installed() -> list[str]:
    """System libraries and Python. Of a checkout, or a folder that is a venv, only the code."""
    prefixes = (sys.prefix, sys.base_prefix)
    return _real(
        [
            *(path for pattern in _SYSTEM for path in glob.glob(pattern)),  # noqa: PTH207
            *(
                Path(top, name)
                for top in prefixes
                for name in ("bin", "lib", "lib64", "pyvenv.cfg")
            ),
            *site.getsitepackages(),
            *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []),
            sys.executable,
            *_our_packages(),
        ]
    )


@cache
def _our_packages() -> list[Path]:
    specs = map(importlib.util.find_spec, _OUR_PACKAGES)
    return [
        Path(spec.origin).parent
        for spec in specs
        if spec and spec.submodule_search_locations and spec.origin
    ]


def _real(paths: Iterable[str | Path]) -> list[str]:
    return list(dict.fromkeys(map(os.path.realpath, filter(os.path.exists, paths))))
