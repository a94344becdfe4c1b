"""Building a program before it plays: off the clock, and confined as the program will be."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from dropfour_bots.adapters.built_files import BUILT_FILES
from dropfour_bots.adapters.lacking import lack_in, needs
from dropfour_bots.faults import Fault, LoadError
from dropfour_bots.isolation.bot_process import BotProcess, Ended
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.output import Output
from dropfour_bots.isolation.programs import is_compiled, is_program, shell_command
from dropfour_bots.submissions.bundles import pack, unpack
from dropfour_bots.submissions.choosing import is_usual
from dropfour_bots.submissions.items import File, Folder, Unusable, enclosed, files_in, on_disk
from dropfour_bots.submissions.languages import is_test
from dropfour_protocol.errors import listed
from dropfour_protocol.temporary import private_folder

# A compiler needs these, however little the course gives a bot.
_LEAST_MEMORY_MB, _LEAST_PROCESSES = 1024, 64
# Compiled files that were handed in are dated before the source, so that make builds them again.
_COMPILED_AT, _WRITTEN_AT = 1_000_000_000, 1_000_000_100
_NO_ANSWER = re.compile(rb"((?!))")
# The linker's lines name temporary files, and make's `*** [target]` only says that a step failed.
_ERROR = re.compile(
    r"(?:undefined reference to|multiple definition of) [^;]+|^.*(?:\berror\b.*:|\*\*\* [^[]).*",
    re.IGNORECASE,
)
_LONGEST_LINE, _LONGEST_ERROR = 1000, 200
_NOT_PROGRAMS = (".o", ".so", ".dylib")


class Builder:
    """Runs a program's build command. Only `interrupt` may be called from a second thread."""

    def __init__(self, name: str, log: Callable[[str], None], limits: Limits) -> None:
        self._name, self._log = name, log
        self._limits = replace(
            limits,
            memory_mb=max(limits.memory_mb, _LEAST_MEMORY_MB),
            processes=max(limits.processes, _LEAST_PROCESSES),
        )
        self._child: BotProcess | None = None

    def build(self, command: str, folder: Path) -> list[str]:
        """Add to the folder what the command makes, and return those paths. Raises LoadError."""
        source = pack(_files_of(folder))
        key = hashlib.sha256(ascii((command, self._limits)).encode() + source).hexdigest()
        if (made := BUILT_FILES.get(key)) is None:
            BUILT_FILES.add(key, made := self._made_from(source, command))
        return unpack(made, folder, replacing=True)

    def interrupt(self) -> None:
        if child := self._child:
            child.interrupt()

    def _made_from(self, source: bytes, command: str) -> bytes:
        """It works in a copy of its own, from which only ordinary files are taken."""
        with private_folder() as folder:
            unpack(source, folder)
            for path, file in _files_of(folder).items():
                date = _COMPILED_AT if is_compiled(file.name, file.read(4)) else _WRITTEN_AT
                os.utime(folder / path, (date, date))
            self._run(command, folder)
            try:
                files = _files_of(folder).items()
                return pack({p: f for p, f in files if (folder / p).stat().st_mtime > _WRITTEN_AT})
            except Unusable as error:
                raise self._failure(f"once built, {error}") from None

    def _run(self, command: str, folder: Path) -> None:
        printed: list[str] = []
        output = Output(self._name, printed.append, copied_to=folder)
        seconds = self._limits.start_seconds
        try:
            child = self._child = BotProcess(
                shell_command(command),
                answer=_NO_ANSWER,
                folder=folder,
                output=output,
                limits=self._limits,
            )
        except OSError as error:
            raise self._failure(str(error)) from error
        try:
            child.end_input()
            child.stopwatch.start()
            child.receive_within(seconds)
        except TimeoutError:
            ending = Ended(f"took more than {seconds:g} s", "start_seconds")
        except Ended as ended:
            ending = ended
        finally:
            self._child = None
            child.stop()
        if ending.status != 0:
            for line in [f"$ {output.tidy(command)}", *printed]:
                self._log(line)
            raise self._failure(_cause(ending, printed), ending.limit)

    def _failure(self, cause: str, limit: str = "") -> LoadError:
        return LoadError(
            Fault("cannot_load", f"{self._name} failed to build: {cause}", limit=limit)
        )


def program_among(made: list[str], folder: Path) -> str:
    """The one program that a build has made, whatever its Makefile calls it. Raises Unusable."""
    files = {path: file for path in made if isinstance(file := on_disk(folder / path), File)}
    paths = _programs(files)
    paths = [path for path in paths if not is_test(f"{path}.")] or paths
    paths = [p for p in paths if p.count("/") == min(other.count("/") for other in paths)]
    paths = list(filter(is_usual, paths)) or paths
    if len(paths) != 1:
        found = f"several programs ({listed(paths)})" if paths else "no program"
        raise Unusable(f"its build made {found}; have it make one called bot")
    return f"./{paths[0]}"


def _programs(files: Mapping[str, File]) -> list[str]:
    return [
        path
        for path, file in files.items()
        if is_program(file.name, file.read(5)) and PurePosixPath(path).suffix not in _NOT_PROGRAMS
    ]


def _files_of(folder: Path) -> dict[str, File]:
    whole = enclosed(on_disk(folder))
    return files_in(whole.items) if isinstance(whole, Folder) else {}


def _cause(ending: Ended, printed: list[str]) -> str:
    if ending.limit:
        return f"it {ending}"
    if lack := lack_in("\n".join(printed)):
        return f"it {needs(lack)}"
    for line in printed:
        if error := _ERROR.search(line[:_LONGEST_LINE]):
            return error[0].strip().removeprefix("./")[:_LONGEST_ERROR]
    return f"its command {ending}"
