"""Building the bot in an author's file, in this process."""

import linecache
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from msgspec.structs import replace

from dropfour_bots.adapters.import_path import prepare_imports
from dropfour_bots.adapters.kaggle import KaggleBot
from dropfour_bots.adapters.python_module import bot_in, run_module
from dropfour_bots.bot import Bot
from dropfour_bots.faults import Fault, Kind, LoadError
from dropfour_bots.spec import Spec, SpecError
from dropfour_bots.submissions.items import File, on_disk
from dropfour_bots.submissions.kinds import AGENT_NAMES
from dropfour_bots.submissions.source import read_source

_NO_KEYBOARD = "EOFError: EOF when reading a line"
_UNGUARDED = (
    "it asked for keyboard input as it was imported; "
    'put the call that does so under `if __name__ == "__main__":`'
)


@dataclass(frozen=True)
class Source:
    """A bot's file as it was read, in plain values that can be sent to its process."""

    kind: str
    path: str
    text: str
    options: dict[str, str]
    copy: str | None
    written: str
    name: str
    is_adapter: bool

    @classmethod
    def read(cls, spec: Spec) -> "Source":
        if spec.is_built_in:
            return cls(spec.kind, "", "", dict(spec.options), None, "", spec.kind, False)
        path = Path(os.path.abspath(spec.file))  # noqa: PTH100
        if not os.path.lexists(path):
            raise SpecError(f"there is no file {path}; check the name, or see `dropfour new`")
        if not isinstance(file := on_disk(path), File):
            raise SpecError(f"{path} is not a file; name the bot's Python file")
        copy = str(spec.folder) if spec.folder else None
        text, name = read_source(file), spec.adapted or path.name
        options, is_adapter = dict(spec.options), bool(spec.adapted)
        return cls(spec.kind, str(path), text, options, copy, spec.target, name, is_adapter)

    def fault(self, kind: Kind, what_happened: str, error: BaseException) -> Fault:
        fault = Fault.raised(kind, f"{self.name} {what_happened}", error)
        if kind == "cannot_load" and fault.summary.endswith(_NO_KEYBOARD):
            return replace(fault, summary=f"{self.name} {what_happened}: {_UNGUARDED}")
        if self.is_adapter and fault.file == Path(self.path).name:
            return Fault.raised(
                kind, f"the course's adapter, on {self.name}, {what_happened}", error
            )
        return fault


def build_bot(source: Source) -> Bot:
    path = Path(source.path)
    package = prepare_imports(path, Path(source.copy) if source.copy else None)
    sys.argv = [source.path]
    # Tracebacks must quote the source that runs, even after the file is edited.
    lines = [f"{line}\n" for line in source.text.split("\n")]
    linecache.cache[source.path] = (len(source.text), None, lines, source.path)
    try:
        code = compile(source.text, path, "exec", dont_inherit=True)
        if source.kind == "kaggle":
            return KaggleBot(path, package, source.text, code, source.options)
        module = run_module(path, package, code)
        if (bot := bot_in(path.name, module, source.options)) is None:
            _refuse(path.name, module, source.written)
        return bot
    except SpecError:
        raise
    except BaseException as error:
        raise LoadError(source.fault("cannot_load", "failed to load", error)) from None


def _refuse(name: str, module: ModuleType, written: str) -> NoReturn:
    """Say why a module holds no bot."""
    if any(callable(vars(module).get(agent)) for agent in AGENT_NAMES):
        spec = shlex.quote(f"kaggle:{written}")
        raise SpecError(f"{name} looks like a Kaggle agent; name it as {spec}")
    for title, value in vars(module).items():
        is_own = isinstance(value, type) and value.__module__ == module.__name__
        if is_own and hasattr(value, "choose"):
            raise SpecError(
                f"{name} holds no bot; write `class {title}(Bot)`, "
                "after `from dropfour_bots import Bot`"
            )
    raise SpecError(
        f"{name} holds no bot; define choose(turn), or one subclass of Bot. "
        "Any other interface is unknown here, and needs an --adapter"
    )
