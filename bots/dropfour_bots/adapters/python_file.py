"""Building the bot in an author's file, in this process."""

import inspect
import linecache
import shlex
import sys
import sysconfig
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from dropfour_bots.adapters.kaggle import AGENT_NAMES, KaggleBot
from dropfour_bots.bot import Bot, Turn
from dropfour_bots.faults import LoadError, authors_traceback
from dropfour_bots.options import convert_options
from dropfour_bots.spec import Spec, SpecError


class _FunctionBot(Bot):
    def __init__(self, choose: Callable[[Turn], int]) -> None:
        self._choose = choose

    def choose(self, turn: Turn) -> int:
        return self._choose(turn)


def build_bot(spec: Spec, source: str, written: str) -> Bot:
    """Run the source of the file that `spec` names by its absolute path.

    `written` is the path as the user gave it, for a SPEC that they can use in turn.
    """
    path = Path(spec.target)
    _make_helpers_importable(path.parent)
    sys.argv = [str(path)]
    # Tracebacks must quote the source that runs, even after the file is edited.
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[str(path)] = (len(source), None, lines, str(path))
    try:
        code = compile(source, path, "exec", dont_inherit=True)
        if spec.kind == "kaggle":
            return KaggleBot(path, code, spec.options)
        return _find_bot(path.name, _run_module(path, code), spec.options, written)
    except (LoadError, SpecError):
        raise
    except BaseException as error:
        raise LoadError(f"{path.name} failed to load:\n{authors_traceback(error)}") from None


def _make_helpers_importable(folder: Path) -> None:
    # Ahead of installed packages, but behind the standard library, which a random.py would break.
    packages = {sysconfig.get_path("purelib"), sysconfig.get_path("platlib")}
    place = next((i for i, entry in enumerate(sys.path) if entry in packages), len(sys.path))
    sys.path.insert(place, str(folder))


def _run_module(path: Path, code: CodeType) -> ModuleType:
    # Under its own name where that is free, so that pickle and Numba's cache can find it again.
    name = path.stem.replace(".", "_")
    if name in sys.modules or name in sys.stdlib_module_names:
        name = f"{name}_bot"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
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
        raise LoadError(f"{name} holds more than one bot, {names}; keep one")
    if not found:
        if any(callable(vars(module).get(agent)) for agent in AGENT_NAMES):
            spec = shlex.quote(f"kaggle:{written}")
            raise LoadError(f"{name} looks like a Kaggle agent; name it as {spec}")
        raise LoadError(f"{name} holds no bot; define choose(turn), or one subclass of Bot")
    if found[0] is choose:
        arguments = convert_options(name, choose, options, skip=1)
        _require_callable(f"{name}'s choose(turn)", choose, None, **arguments)
        return _FunctionBot(partial(choose, **arguments))
    if inspect.isabstract(found[0]):
        missing = " or ".join(sorted(found[0].__abstractmethods__))
        raise LoadError(f"{found[0].__name__} in {name} has no method {missing}; define it")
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
        raise LoadError(
            f"cannot call {title}: {error}; each option needs a default, or a value in the SPEC"
        ) from None
