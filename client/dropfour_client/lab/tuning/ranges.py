"""The options to vary: their ranges, whether they are whole numbers, and where they start."""

import ast
import inspect
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from dropfour_bots.adapters.python_file import Source
from dropfour_bots.built_in import built_in_class
from dropfour_bots.spec import Spec, SpecError

_WRITTEN = re.compile(r"\s*(\w+)\s*=(.+?)\.\.(.+)")
_WHOLE = re.compile(r"\s*[-+]?[0-9_]+\s*")
_DIGITS = 4  # Of the range: games cannot tell closer values apart.


@dataclass(frozen=True)
class Range:
    """A place in it runs from 0 at `low` to 1 at `high`. `start` may lie outside."""

    name: str
    low: float
    high: float
    is_whole: bool
    start: float

    @property
    def start_place(self) -> float:
        return min(max((self.start - self.low) / (self.high - self.low), 0.0), 1.0)

    @property
    def least_step(self) -> float:
        """The distance between two places whose values must differ."""
        return 1 / (self.high - self.low) if self.is_whole else 0.0

    def at(self, place: float) -> float:
        span = self.high - self.low
        if self.is_whole:
            return math.floor(self.low + place * span + 0.5)
        value = round(self.low + place * span, _DIGITS - math.ceil(math.log10(span)))
        return float(min(max(value, self.low), self.high))


class _Declared(NamedTuple):
    annotation: str = ""
    default: object = None


def read_ranges(spec: Spec, texts: Sequence[str]) -> list[Range]:
    """Each text is `NAME=LOW..HIGH`."""
    if spec.kind in ("exec", "kaggle"):
        raise SpecError(
            f"{spec} takes no options; tune a Python file whose choose(turn, ...) or Bot has some"
        )
    ranges = [_read_range(spec, text) for text in texts]
    names = [one.name for one in ranges]
    if twice := {name for name in names if names.count(name) > 1}:
        raise SpecError(f"--vary names {min(twice)} twice; keep one")
    return ranges


def _read_range(spec: Spec, text: str) -> Range:
    written = _WRITTEN.fullmatch(text)
    low, high = (_number(written[2]), _number(written[3])) if written else (None, None)
    if not written or low is None or high is None or not 0 < high - low < math.inf:
        raise SpecError(
            f"--vary takes NAME=LOW..HIGH with LOW below HIGH, as in depth=2..8; not {text!r}"
        )
    name = written[1]
    annotation, default = _declared(spec, name)
    start = _number(spec.options.get(name, str(default)))
    if name in spec.options and start is None:
        raise SpecError(f"{name}={spec.options[name]} is not a number, so it cannot be varied")
    has_whole_ends = all(map(_WHOLE.fullmatch, written.groups()[1:]))
    # A bot's options are converted by annotation or else by default, and so are these.
    kind = annotation or type(default).__name__
    is_whole = "float" not in kind and ("int" in kind or has_whole_ends)
    if is_whole and (low % 1 or high % 1):
        raise SpecError(
            f"{spec.label}'s {name} is a whole number; "
            "give it a whole range, or a default such as 1.0"
        )
    start = (low + high) / 2 if start is None else start
    return Range(name, low, high, is_whole, round(start) if is_whole else start)


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return number if math.isfinite(number := float(text)) else None
    return None


def _declared(spec: Spec, name: str) -> _Declared:
    """A file is only read here, since its code runs in a process of its own."""
    if spec.is_built_in:
        known = inspect.signature(built_in_class(spec)).parameters.get(name)
        return _Declared(str(known.annotation), known.default) if known else _Declared()
    try:
        module = ast.parse(Source.read(spec).text)
    except (SyntaxError, ValueError):  # Loading it will say why.
        return _Declared()
    constants = {
        ast.unparse(line.targets[0]): line.value
        for line in module.body
        if isinstance(line, ast.Assign)
    }
    for annotation, default in _declarations(module, name):
        value = None
        with suppress(ValueError, TypeError):
            value = default and ast.literal_eval(constants.get(ast.unparse(default), default))
        return _Declared(ast.unparse(annotation) if annotation else "", value)
    return _Declared()


def _declarations(module: ast.Module, name: str) -> list[tuple[ast.expr | None, ast.expr | None]]:
    """The annotation and default of `name`: in `choose`, or else in the last class to have it."""
    found = []
    classes = [line for line in reversed(module.body) if isinstance(line, ast.ClassDef)]
    bots = sorted(classes, key=lambda one: not one.bases)
    for line in (*module.body, *(member for one in bots for member in one.body)):
        if isinstance(line, ast.FunctionDef) and line.name in ("choose", "__init__"):
            taken = line.args
            defaults = [None] * (len(taken.args) - len(taken.defaults)) + taken.defaults
            pairs = zip(taken.args + taken.kwonlyargs, defaults + taken.kw_defaults, strict=False)
            found += [(one.annotation, default) for one, default in pairs if one.arg == name]
        elif isinstance(line, ast.AnnAssign) and ast.unparse(line.target) == name:
            found.append((line.annotation, line.value))
    return found
