"""What an outside bot is allowed, besides its clock."""

import os
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from dropfour_protocol import DropfourError

Confine = Literal["auto", "require", "off"]

VARIABLES = {
    "start_seconds": "DROPFOUR_BOT_START_SECONDS",
    "memory_mb": "DROPFOUR_BOT_MEMORY_MB",
    "processes": "DROPFOUR_BOT_PROCESSES",
    "disk_mb": "DROPFOUR_BOT_DISK_MB",
}
CONFINE_VARIABLE = "DROPFOUR_CONFINE"
ALLOW_READ_VARIABLE = "DROPFOUR_BOT_ALLOW_READ"
LARGEST_SETTING = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The time to load, and the resident memory of a bot and all that it starts.

    A bot that `shares_cores` runs only while it is being asked something. The rest hold for a
    confined bot: `allow_read` has real paths, and threads count among its `processes`. One that
    is kept to `one_core` shares it with the other bots of our process. Where it cannot be
    confined, root can run it `as_other_user`. `allow_solver` covers the book and our bots too.
    """

    start_seconds: float = 60
    memory_mb: int = 2048
    shares_cores: bool = False
    confine: Confine = "off"
    allow_read: tuple[str, ...] = ()
    processes: int = 256
    disk_mb: int = 512
    allow_solver: bool = True
    one_core: bool = False
    as_other_user: bool = False

    @classmethod
    def from_environment(cls) -> "Limits":
        allowed = os.environ.get(ALLOW_READ_VARIABLE, "").split(os.pathsep)
        return cls(
            _setting("start_seconds"),
            round(_setting("memory_mb")),
            confine=confine_from_environment() or "off",
            allow_read=tuple(map(os.path.realpath, filter(None, allowed))),
            processes=round(_setting("processes")),
            disk_mb=round(_setting("disk_mb")),
        )


@dataclass(frozen=True)
class ConfineOptions:
    """What a user asked for. `confine` is None where they left it to the command."""

    confine: Confine | None = None
    allow_read: tuple[str, ...] = ()
    allow_solver: bool = False

    def applied_to(self, limits: Limits, *, default: Confine) -> Limits:
        """The caller rules on the solver, since only some commands withhold it."""
        allow_read = (*limits.allow_read, *self.allow_read)
        return replace(limits, confine=self.confine or default, allow_read=allow_read)


def confine_from_environment() -> Confine | None:
    text = os.environ.get(CONFINE_VARIABLE, "").strip().lower()
    if text and text not in get_args(Confine):
        raise DropfourError(f"{CONFINE_VARIABLE} must be auto, require or off, not {text!r}")
    return cast(Confine, text) if text else None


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
