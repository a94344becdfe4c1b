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
    confine = asked.confine or ("require" if is_class else "auto")
    if is_graded and confine == "auto":
        confine = "require"  # Only `off` lets a grade rest on games that were not confined.
    limits = replace(limits, confine=confine)
    if confine != "off" and not on_cluster:
        note(f"Entries are {confinement.promise(limits, private)}")
    return limits
