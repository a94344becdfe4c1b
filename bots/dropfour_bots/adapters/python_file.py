"""Building the bot in an author's file, in this process."""

import inspect
import linecache
import os
import shlex
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from msgspec.structs import replace

from dropfour_bots.adapters.import_path import prepare_imports
from dropfour_bots.adapters.kaggle import KaggleBot
from dropfour_bots.bot import Bot, Turn
from dropfour_bots.faults import Fault, Kind, LoadError
from dropfour_bots.options import convert_options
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


class FunctionBot(Bot):
    def __init__(self, choose: Callable[[Turn], int]) -> None:
        self._choose = choose

    def choose(self, turn: Turn) -> int:
        return self._choose(turn)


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
        module = _run_module(path, package, code)
        return _find_bot(path.name, module, source.options, source.written)
    except SpecError:
        raise
    except BaseException as error:
        raise LoadError(source.fault("cannot_load", "failed to load", error)) from None


def _run_module(path: Path, package: str, code: CodeType) -> ModuleType:
    # Under its own name where that is free, so that pickle and Numba's cache can find it again.
    name = path.stem.replace(".", "_")
    if name == "__init__":
        name = package
    elif name in sys.modules or name in sys.stdlib_module_names or name == package.split(".")[0]:
        name = f"{name}_bot"
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(path), package
    if name == package:
        module.__path__ = [str(path.parent)]
    exec(code, vars(module))
    return module


def _find_bot(name: str, module: ModuleType, options: Mapping[str, str], written: str) -> Bot:
    found: list[Any] = _bot_classes(module)
    choose: Any = vars(module).get("choose")
    if callable(choose):
        found.append(choose)
    # What the file defines comes before what it imports.
    found = [one for one in found if getattr(one, "__module__", "") == module.__name__] or found
    if len(found) > 1:
        names = " and ".join("choose" if one is choose else one.__name__ for one in found)
        raise SpecError(f"{name} holds more than one bot, {names}; keep one")
    if not found:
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
    if found[0] is choose:
        arguments = convert_options(name, choose, options, skip=1)
        _require_callable(f"{name}'s choose(turn)", choose, None, **arguments)
        return FunctionBot(partial(choose, **arguments))
    if inspect.isabstract(found[0]):
        missing = " or ".join(sorted(found[0].__abstractmethods__))
        raise SpecError(f"{found[0].__name__} in {name} has no method {missing}; define it")
    arguments = convert_options(name, found[0], options)
    _require_callable(f"{name}'s {found[0].__name__}", found[0], **arguments)
    bot: Bot = found[0](**arguments)
    return bot


def _bot_classes(module: ModuleType) -> list[type]:
    """The subclasses of Bot, less those that another one builds on."""
    classes = dict.fromkeys(
        value
        for value in vars(module).values()
        if isinstance(value, type) and Bot in value.__mro__[1:]
    )
    return [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]


def _require_callable(title: str, target: Any, /, *arguments: object, **options: object) -> None:
    try:
        inspect.signature(target).bind(*arguments, **options)
    except TypeError as error:
        given = "it gets one argument, which has turn.board and turn.seat; " if arguments else ""
        raise SpecError(
            f"cannot call {title}: {error}; {given}"
            "each option needs a default, or a value in the SPEC"
        ) from None
