"""Compilers and runtimes that are installed outside the system's folders, as by rustup or nvm."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from dropfour_bots.isolation.readable import installed_paths, real_paths

# What is on the PATH may be a version manager's stand-in, which needs its user's home. So each
# tool is asked where it really is: the command, and the way from its answer to its programs.
_WHERE = {
    "rustc": (["--print", "sysroot"], "bin"),
    "node": (["--print", "process.execPath"], ".."),
}
_ANSWER_SECONDS = 30


def search_path(path: str) -> str:
    """A confined program's PATH. The real tools come right after its first folder, our Python's."""
    first, *rest = path.split(os.pathsep)
    return os.pathsep.join([first, *real_paths(filter(None, map(_folder_of, _WHERE))), *rest])


@cache
def toolchain_paths() -> tuple[str, ...]:
    """What a confined program may read of them. Never all of a prefix, which may be a home."""
    return tuple(real_paths(_paths()))


def _paths() -> Iterator[Path]:
    if rust := _folder_of("rustc"):
        yield from (rust / name for name in ("rustc", "cargo", "../lib", "../libexec"))
    if node := _folder_of("node"):
        yield node / "node"
    for tool in ("java", "javac"):
        if (java := _outside(tool)) and (java.parent.parent / "lib/modules").is_file():
            yield from (java.parent.parent / name for name in ("bin", "lib", "conf", "release"))
    if (gcc := _outside("gcc")) and ((prefix := gcc.parent.parent) / "lib/gcc").is_dir():
        for pattern in ("bin", "lib", "lib64", "libexec", "include", "*-linux-gnu"):
            yield from prefix.glob(pattern)
    yield from filter(None, [_outside("make")])


def _outside(tool: str) -> Path | None:
    """Its real file, unless it is missing or bots may read it already."""
    real = Path(os.path.realpath(found)) if (found := shutil.which(tool)) else None
    return None if real is None or any(map(real.is_relative_to, installed_paths())) else real


@cache
def _folder_of(tool: str) -> Path | None:
    question, way = _WHERE[tool]
    with suppress(OSError, subprocess.SubprocessError):
        if _outside(tool):
            # Not in the working folder, where a student's file could choose the toolchain.
            answer = subprocess.run(
                [tool, *question],
                cwd=os.sep,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_ANSWER_SECONDS,
                check=True,
            )
            return Path(os.path.normpath(Path(os.fsdecode(answer.stdout.strip()), way)))
    return None
