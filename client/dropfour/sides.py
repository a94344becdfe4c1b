"""What a caller may hand us as a bot, and as the rules."""

import os
from collections.abc import Callable
from typing import Any

from dropfour_bots.adapters.callers import CallersBot
from dropfour_bots.bot import Bot
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.rules import STANDARD

Side = str | os.PathLike[str] | Bot | Callable[..., Any]


def read_side(side: Side) -> Spec | CallersBot:
    if isinstance(side, str | os.PathLike):
        return inspect_spec(os.fspath(side))
    return CallersBot(side)


def read_rules(rules: Rules | str) -> Rules:
    rules = rules if isinstance(rules, Rules) else Rules.parse(str(rules))
    return STANDARD if rules.is_standard else rules


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """NumPy's integers will do."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise DropfourError(
            f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}"
        )
    return int(value)
