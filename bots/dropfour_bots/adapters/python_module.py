"""Running an author's module, and building its bot. It imports little, for exports' sake."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.errors import SpecError
from dropfour_bots.options import convert_options


class FunctionBot(Bot):
    def __init__(self, choose: Callable[[Turn], int]) -> None:
        self._choose = choose

    def choose(self, turn: Turn) -> int:
        return self._choose(turn)


def run_module(path: Path, package: str, code: CodeType) -> ModuleType:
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


def bot_in(name: str, module: ModuleType, options: Mapping[str, str]) -> Bot | None:
    """Build the module's bot, if it has one. `name` is its file's."""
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
        return None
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
