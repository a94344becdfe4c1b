"""What this system takes for a program, a command line and a file's name."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

_IS_WINDOWS = sys.platform == "win32"
LAUNCHER = "a run.bat" if _IS_WINDOWS else "a #! script called run"

_LINUX, _MACOS = b"\x7fELF", b"\xcf\xfa\xed\xfe"
_SCRIPT_STARTS = (b"#!", b"\xef\xbb\xbf#!")
_UNIX_STARTS = (*_SCRIPT_STARTS, _LINUX, _MACOS)
_OWN_STARTS = (*_SCRIPT_STARTS, _MACOS if sys.platform == "darwin" else _LINUX)
_WINDOWS_SUFFIXES = (".exe", ".bat", ".cmd")
_NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.I)


def is_program(name: str, start: bytes) -> bool:
    """Whether a file that begins with `start` can be run here."""
    return (
        name.lower().endswith(_WINDOWS_SUFFIXES) if _IS_WINDOWS else start.startswith(_OWN_STARTS)
    )


def is_program_anywhere(name: str, start: bytes) -> bool:
    return name.lower().endswith(_WINDOWS_SUFFIXES) or start.startswith(_UNIX_STARTS)


def is_compiled(name: str, start: bytes) -> bool:
    """Whether it is a compiler's work, on any system."""
    return name.lower().endswith((".exe", ".o", ".a", ".class")) or start.startswith(
        (_LINUX, _MACOS)
    )


def shell_command(line: str) -> list[str]:
    return ["cmd", "/c", line] if _IS_WINDOWS else ["/bin/sh", "-c", line]


def shell_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if _IS_WINDOWS else shlex.join(words)


def is_path(program: str) -> bool:
    """Whether it names a file, and not a program to look for on the PATH."""
    return "/" in program or os.sep in program


def find_program(program: str, folder: Path) -> str | None:
    """The file that a command which is given in `folder` would run."""
    if not _IS_WINDOWS:
        return shutil.which(os.path.join(folder, program) if is_path(program) else program)  # noqa: PTH118
    # As its shell does, Windows looks in the folder first, and supplies a suffix.
    files = (folder / f"{program}{suffix}" for suffix in ("", *_WINDOWS_SUFFIXES))
    found = (str(file) for file in files if is_program(file.name, b"") and os.path.isfile(file))  # noqa: PTH113
    return next(found, None if is_path(program) else shutil.which(program))


def python_module(
    module: Sequence[str], variables: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    """The command and the variables that run a module, with its arguments, in our own Python."""
    python, variables = sys.executable, dict(variables)
    if _IS_WINDOWS and sys.prefix != sys.base_prefix:
        # A venv's python.exe only starts the real one, whose process is the one that we need.
        python, variables["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], python
    # -P keeps a user's own random.py, in the working folder, off the import path.
    return [python, "-P", "-m", *module], variables


def why_not_runnable(program: str, file: Path) -> str:
    """For a file that `find_program` has passed over."""
    if _IS_WINDOWS:
        return f"{program} is not an .exe or a .bat; name its interpreter first"
    if os.access(file, os.X_OK):
        return f"{program} is not on the PATH; write exec:./{program}"
    return f"{program} is not executable; name its interpreter first, or use chmod +x"


def split_words(command: str) -> list[str]:
    """As a shell does, except that on Windows a backslash is part of a path. Raises ValueError."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if _IS_WINDOWS else words.escape
    return list(words)


def storable(name: str) -> str:
    """The name, or the nearest that a file can have here. Windows keeps some for its devices."""
    if not _IS_WINDOWS:
        return name
    name = _NOT_ON_WINDOWS.sub("_", name)
    return f"_{name}" if _DEVICE.fullmatch(name) else name
