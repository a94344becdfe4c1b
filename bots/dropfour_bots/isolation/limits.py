"""What an outside bot is allowed, besides its clock."""

import os
from dataclasses import dataclass

from dropfour_protocol import DropfourError

VARIABLES = {"start_seconds": "DROPFOUR_BOT_START_SECONDS", "memory_mb": "DROPFOUR_BOT_MEMORY_MB"}
LARGEST_SETTING = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The time to load, and the resident memory of a bot and all that it starts.

    A bot that `shares_cores` runs only while it is being asked something.
    """

    start_seconds: float = 60
    memory_mb: int = 2048
    shares_cores: bool = False

    @classmethod
    def from_environment(cls) -> "Limits":
        return cls(_setting("start_seconds"), round(_setting("memory_mb")))


def _setting(name: str) -> float:
    variable = VARIABLES[name]
    text = os.environ.get(variable, "").strip()
    try:
        value = float(text or getattr(Limits, name))
    except ValueError:
        value = 0
    if not 0 < value <= LARGEST_SETTING:
        raise DropfourError(
            f"{variable} must be a number above 0 and at most {LARGEST_SETTING:,}, not {text!r}"
        )
    return value
