"""What an outside bot is allowed, besides its clock."""

import os
from dataclasses import dataclass

from dropfour_protocol import DropfourError

START_VARIABLE = "DROPFOUR_BOT_START_SECONDS"
MEMORY_VARIABLE = "DROPFOUR_BOT_MEMORY_MB"
LARGEST_SETTING = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The time to load, and the resident memory of a bot and all that it starts."""

    start_seconds: float = 60
    memory_mb: int = 2048

    @classmethod
    def from_environment(cls) -> "Limits":
        return cls(
            start_seconds=_setting(START_VARIABLE, cls.start_seconds),
            memory_mb=round(_setting(MEMORY_VARIABLE, cls.memory_mb)),
        )


def _setting(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    try:
        value = float(text or default)
    except ValueError:
        value = 0
    if not 0 < value <= LARGEST_SETTING:
        raise DropfourError(
            f"{variable} must be a number above 0 and at most {LARGEST_SETTING:,}, not {text!r}"
        )
    return value
