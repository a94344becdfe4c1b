"""A program's thoughts, which it prints as `info score 12 depth 8 work 13496 line 4453`."""

import re
from collections.abc import Callable
from typing import Any

from dropfour_protocol import Rules
from dropfour_protocol.thoughts import BadThought

_KEYS = "score|depth|work|line|columns|text"
# Any other line that starts with "info" is the program's own log.
INFO = rf"info[ \t]+(?:{_KEYS})[ \t][^\r\n]*".encode()


def is_info(line: bytes) -> bool:
    return line[:4].lower() == b"info"


def read_info(line: str, rules: Rules) -> dict[str, Any]:
    """The arguments for `Turn.report`. A `text` runs to the end of the line."""
    figures, *text = re.split(r"(?i)\stext\s+", line, maxsplit=1)
    _, *pieces = re.split(rf"\s({_KEYS})\b", figures.lower())
    readers: dict[str, Callable[[str], object]] = {
        "line": lambda moves: [rules.column_names.index(name) for name in "".join(moves.split())],
        "columns": lambda values: [None if one == "-" else _number(one) for one in values.split()],
    }
    reported: dict[str, Any] = {"text": text[0].strip()} if text else {}
    for key, value in zip(pieces[::2], pieces[1::2], strict=True):
        try:
            reported[key] = readers.get(key, _number)(value)
        except ValueError:
            raise BadThought(f"cannot read the {key} in `{line[:80]}`") from None
    return reported


def _number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number
