"""How far a tournament's entries are confined."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.limits import ConfineOptions, Limits
from dropfour_client.display.progress import note


def confined_limits(
    limits: Limits,
    asked: ConfineOptions,
    *,
    is_class: bool,
    is_graded: bool,
    on_gradescope: bool,
    on_cluster: bool,
    private: Sequence[Path],
) -> Limits:
    """Say how the entries are confined, and return their limits. Raises CannotConfine.

    A class is a folder or an archive. On a cluster, each worker speaks for itself as it joins.
    """
    limits = asked.applied_to(limits, default="require" if is_class else "auto")
    limits = replace(limits, allow_solver=asked.allow_solver or not is_graded)
    if is_graded and limits.confine == "auto":
        # Only `off` lets a grade rest on games that were not confined.
        limits = replace(limits, confine="require")
    if limits.confine != "off" and not on_cluster:
        note(f"Entries are {confinement.promise(limits, private)}")
    return limits
