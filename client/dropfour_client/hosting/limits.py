"""What an upload is allowed: less than a bot of one's own, unless the variables say otherwise."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dropfour_bots.isolation import confinement, usage
from dropfour_bots.isolation.limits import VARIABLES, ConfineOptions, Limits

_DEFAULTS: dict[str, Any] = {"start_seconds": 25, "memory_mb": 1024, "processes": 64}


def upload_limits(asked: ConfineOptions) -> Limits:
    unset = {name: n for name, n in _DEFAULTS.items() if not os.environ.get(VARIABLES[name])}
    limits = asked.applied_to(Limits.from_environment(), default="require")
    return replace(limits, allow_solver=asked.allow_solver, one_core=True, **unset)


def describe_hosting(limits: Limits, private: Iterable[Path] = ()) -> str:
    """How uploads are confined and, if it is not as usual, timed. Raises CannotConfine."""
    confined = _describe_confinement(limits, private)
    return confined if usage.REPORTS_WAITING else f"{confined}\n{usage.CLOCK_WITHOUT_WAITING}"


def _describe_confinement(limits: Limits, private: Iterable[Path]) -> str:
    if limits.confine == "off":
        return "Warning: uploads are not confined, and can read and change all that you can"
    return f"Uploads are {confinement.promise(limits, private)}"
