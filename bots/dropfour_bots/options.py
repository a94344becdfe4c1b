"""A SPEC's options are text; a bot's signature says what they should become."""

import ast
import inspect
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from dropfour_bots.errors import SpecError

_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def convert_options(
    label: str, receiver: Callable[..., object], options: Mapping[str, str], *, skip: int = 0
) -> dict[str, Any]:
    """Make keyword arguments for `receiver`, whose first `skip` parameters are not options."""
    try:
        signature = inspect.signature(receiver, eval_str=True)
    except NameError:  # An annotation names something imported only for type checkers.
        signature = inspect.signature(receiver)
    parameters = list(signature.parameters.values())[skip:]
    known = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    arguments = {}
    for name, text in options.items():
        if name not in known and not takes_any:
            offer = f"its options are {', '.join(known)}" if known else "it takes none"
            raise SpecError(f"{label} has no option {name!r}; {offer}")
        arguments[name] = _convert(f"{label}'s {name}", text, _wanted_type(known.get(name)))
    return arguments


def _wanted_type(parameter: inspect.Parameter | None) -> object:
    if parameter is None:
        return None
    if parameter.annotation is parameter.empty:
        return type(parameter.default)
    if get_origin(parameter.annotation) in (Union, UnionType):
        return next(kind for kind in get_args(parameter.annotation) if kind is not NoneType)
    return parameter.annotation


def _convert(label: str, text: str, wanted: object) -> object:
    if wanted is str:
        return text
    if wanted is Path:
        return Path(os.path.expanduser(text))
    if wanted is bool:
        return _choose(label, text, _SWITCH, "on or off")
    if get_origin(wanted) is Literal:
        choices = {str(choice).lower(): choice for choice in get_args(wanted)}
        return _choose(label, text, choices, " or ".join(choices))
    if wanted is int or wanted is float:
        try:
            return int(text) if wanted is int else float(text)
        except ValueError:
            number = "a whole number" if wanted is int else "a number"
            raise SpecError(f"{label} must be {number}, not {text!r}") from None
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text


def _choose(label: str, text: str, choices: Mapping[str, object], described: str) -> object:
    if text.lower() not in choices:
        raise SpecError(f"{label} must be {described}, not {text!r}")
    return choices[text.lower()]


def require_between(label: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise SpecError(f"{label} must be from {least:,} to {most:,}, not {value:,}")
    return value
