"""What a bot thought of one move, and how long the move took."""

import math
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from dropfour_protocol.errors import DropfourError
from dropfour_protocol.rules import Rules
from dropfour_protocol.safety import printable

LONGEST_TEXT = 200
LONGEST_LABEL = 24
LONGEST_LINE = 42
# An infinite score becomes this, which JSON can hold and JavaScript reads exactly.
INFINITY = 2**53

Number = int | float
_Count = Annotated[int, Meta(ge=0, le=INFINITY)]


class Thought(Struct, frozen=True, gc=False, omit_defaults=True):
    """A bot's account of one move. `ms` is the referee's figure, and the rest is the bot's word.

    `score` and `columns` are higher where it is better for the mover. `line` is the play that the
    bot expects, from this move on. `labels` has a few words to show with each column's number.
    """

    ms: float
    work: _Count | None = None
    score: Number | None = None
    depth: _Count | None = None
    line: tuple[int, ...] = ()
    columns: tuple[Number | None, ...] = ()
    labels: tuple[str | None, ...] = ()
    text: str = ""

    @property
    def is_reported(self) -> bool:
        """Whether the bot said anything."""
        return self != Thought(self.ms)


# One for each move of a game, and None for a move that was given.
Thoughts = tuple[Thought | None, ...]

_KEYS = Thought.__struct_fields__[1:]


class BadThought(DropfourError):
    """What a bot reported cannot be kept."""


def read_thought(reported: Any, ms: float, rules: Rules) -> Thought:
    """Check a map from a bot. What is only too long is cut."""
    if not isinstance(reported, dict):
        raise BadThought(f"a thought is a map of {', '.join(_KEYS)}")
    fields: dict[str, Any] = {"ms": ms}
    for key, value in reported.items():
        if key not in _KEYS:
            raise BadThought(f"a thought has no {str(key)[:40]!a}, only {', '.join(_KEYS)}")
        if value is not None:
            fields[key] = _tidied(key, value, rules)
    try:
        thought = msgspec.convert(fields, Thought)
    except msgspec.ValidationError as error:
        raise BadThought(str(error).replace("$.", "")) from None
    if thought.line and not 0 <= min(thought.line) <= max(thought.line) < rules.columns:
        raise BadThought(f"`line` has a column outside 0-{rules.columns - 1}")
    return thought


def _tidied(key: str, value: Any, rules: Rules) -> Any:
    is_list = isinstance(value, list | tuple)
    if key == "line" and is_list:
        return value[:LONGEST_LINE]
    if key in ("columns", "labels") and is_list:
        if len(value) != rules.columns:
            raise BadThought(f"`{key}` needs one entry for each of the {rules.columns} columns")
        return [_within_limits(one, LONGEST_LABEL) for one in value]
    value = _within_limits(value, LONGEST_TEXT)
    return int(value) if key in ("work", "depth") and type(value) is float else value


def _within_limits(value: Any, longest: int) -> Any:
    if type(value) is str:
        text = value[:longest]
        return text if text.isprintable() else printable(" ".join(text.split()))
    if type(value) in (int, float) and not -INFINITY <= value <= INFINITY:
        if type(value) is float and math.isnan(value):
            raise BadThought("NaN is no number; give None for a value that is not known")
        return INFINITY if value > 0 else -INFINITY
    return value
