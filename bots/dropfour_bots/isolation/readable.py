"""The files outside its own folders that a confined bot may read."""

import glob
import importlib.util
import os
import site
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from dropfour_bots.isolation import withheld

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
_OUR_PACKAGES = (
    "dropfour",
    "dropfour_bots",
    "dropfour_client",
    "dropfour_protocol",
    "dropfour_server",
)


@cache
def readable_paths(allow_read: tuple[str, ...], allow_solver: bool) -> tuple[list[str], list[str]]:
    """What a bot may read, and the folders that it may only list.

    Landlock cannot make an exception to a rule. So a folder that holds something withheld may only
    be listed, and each other thing in it gets a rule of its own.
    """
    hidden = set() if allow_solver else set(map(Path, withheld_paths()))
    above = {folder for path in hidden for folder in path.parents}
    listable = real_paths(package.parent for package in our_packages())

    def parts(path: Path) -> Iterator[str]:
        if path in above:
            listable.append(str(path))
            for inner in path.glob("*"):
                if not inner.is_symlink():  # A rule on a link would open what it leads to.
                    yield from parts(inner)
        elif path not in hidden:
            yield str(path)

    tops = [Path(path) for path in [*installed_paths(), *allow_read]]
    readable = [part for top in tops if hidden.isdisjoint(top.parents) for part in parts(top)]
    return list(dict.fromkeys(readable)), list(dict.fromkeys(listable))


@cache
def withheld_paths() -> list[str]:
    """The solver's files in this Python, and in any other that a bot could read."""
    folders = [
        *(package.parent for package in our_packages()),
        *map(Path, filter(os.path.isdir, installed_paths())),
        *(folder for top in installed_paths() for folder in Path(top).glob("python3*/*-packages")),
    ]
    paths = (path for folder in dict.fromkeys(folders) for path in withheld.paths_in(folder))
    return list(dict.fromkeys(map(os.path.realpath, paths)))


@cache
def installed_paths() -> list[str]:
    """System libraries and Python. Of a checkout, or a folder that is a venv, only the code."""
    prefixes = (sys.prefix, sys.base_prefix)
    return real_paths(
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
            *our_packages(),
        ]
    )


@cache
def our_packages() -> list[Path]:
    specs = map(importlib.util.find_spec, _OUR_PACKAGES)
    return [
        Path(spec.origin).parent
        for spec in specs
        if spec and spec.submodule_search_locations and spec.origin
    ]


def real_paths(paths: Iterable[str | Path]) -> list[str]:
    return list(dict.fromkeys(map(os.path.realpath, filter(os.path.exists, paths))))
