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
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from dropfour_bots.isolation import withheld
from dropfour_bots.isolation.cores import own_core
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.news import Account, Confinement, Denied
from dropfour_protocol import DropfourError
from dropfour_protocol.files import home

if sys.platform == "linux":
    from dropfour_bots.isolation.linux import landlock, other_user, support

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
    readable, listable = _readable(limits.allow_read, limits.allow_solver)
    return Confinement(
        landlock=_landlock_version(),
        listable=listable,
        readable=[*readable, *_real([installed] if installed else [])],
        withheld=[] if limits.allow_solver else _withheld(),
        writable=_real([folder, temporary]),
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
    """Hide these paths, their neighbours and all that we write from now on. Says what that gives.

    Raises CannotConfine.
    """
    assert sys.platform == "linux"
    failure = f"cannot confine bots, since {obstacle()}, nor run them as another user"
    temporary = Path(tempfile.gettempdir()).resolve()
    readable = [Path(path) for path in [*_installed(), *limits.allow_read]]
    needed = [temporary, Path("/dev/shm"), *readable]
    for path in [temporary / "bot", Path(sys.executable).resolve(), *_our_packages()]:
        if closed := other_user.closed_folder_above(path):
            raise CannotConfine(
                f"{failure}, who needs {path.parent} but cannot enter {closed}; "
                "move it out of there, or give --confine off"
            )
    os.umask(0o077)
    try:
        for path in map(Path.resolve, [*private, home()]):
            if path.parent.is_dir() and not any(map(path.is_relative_to, readable)):
                other_user.shut(other_user.surroundings(path, needed), other_user.EVERY_BOT)
        if not limits.allow_solver:
            other_user.shut(map(Path, _withheld()), other_user.WITHOUT_SOLVER)
    except OSError as error:
        raise CannotConfine(
            f"{failure}, who cannot be shut out of {error.filename} ({error.strerror}); "
            "--confine off would run them as root"
        ) from error
    return f"run as users of their own, since {obstacle()}"


def account(limits: Limits, folder: Path, temporary: Path) -> Account:
    assert sys.platform == "linux"
    return other_user.account_for(
        folder, temporary, allow_solver=limits.allow_solver, processes=limits.processes
    )


@cache
def _readable(allow_read: tuple[str, ...], allow_solver: bool) -> tuple[list[str], list[str]]:
    """What a bot may read, and the folders that it may only list.

    Landlock cannot make an exception to a rule. So a folder that holds something withheld may only
    be listed, and each other thing in it gets a rule of its own.
    """
    hidden = set() if allow_solver else set(map(Path, _withheld()))
    above = {folder for path in hidden for folder in path.parents}
    listable = _real(package.parent for package in _our_packages())

    def parts(path: Path) -> Iterator[str]:
        if path in above:
            listable.append(str(path))
            for inner in path.glob("*"):
                if not inner.is_symlink():  # A rule on a link would open what it leads to.
                    yield from parts(inner)
        elif path not in hidden:
            yield str(path)

    tops = [Path(path) for path in [*_installed(), *allow_read]]
    readable = [part for top in tops if hidden.isdisjoint(top.parents) for part in parts(top)]
    return list(dict.fromkeys(readable)), list(dict.fromkeys(listable))


@cache
def _withheld() -> list[str]:
    """The solver's files in this Python, and in any other that a bot could read."""
    folders = [
        *(package.parent for package in _our_packages()),
        *map(Path, filter(os.path.isdir, _installed())),
        *(folder for top in _installed() for folder in Path(top).glob("python3*/*-packages")),
    ]
    paths = (path for folder in dict.fromkeys(folders) for path in withheld.paths_in(folder))
    return list(dict.fromkeys(map(os.path.realpath, paths)))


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
