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
    limits = replace(limits, confine=asked.confine or ("auto" if is_graded else "off"))
    if limits.confine == "off":
        if is_class and not asked.confine:
            cure = confinement.obstacle() or "add --confine auto to prevent it"
            note(f"Warning: entries can read and change all that you can; {cure}")
    elif not on_cluster:
        note(f"Entries are {confinement.promise(limits, private)}")
    return limits
