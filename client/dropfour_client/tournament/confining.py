"""How far a tournament's entries are confined."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.limits import ConfineOptions, Limits


def confined_limits(
    limits: Limits,
    asked: ConfineOptions,
    *,
    is_class: bool,
    is_graded: bool,
    on_gradescope: bool,
    on_cluster: bool,
    private: Sequence[Path],
    say: Callable[[str], None],
    gauntlet: Sequence[str] = (),
) -> Limits:
    """Say how the entries are confined, and return their limits. Raises CannotConfine.

    A class is a folder or an archive. On a cluster, each worker speaks for itself as it joins.
    No entry may read what is `private`.
    """
    limits = asked.applied_to(limits, default="require" if is_class else "auto")
    limits = replace(limits, allow_solver=asked.allow_solver or not is_graded, one_core=True)
    is_lenient = limits.confine == "auto" or not asked.confine
    if on_gradescope and is_lenient and not on_cluster and confinement.needs_other_user():
        confinement.require_hidden(limits, private)
        hidden = [*private, *_files_named(gauntlet)]
        say(f"Entries are {confinement.shut_out_other_users(limits, hidden)}")
        return replace(limits, confine="auto", as_other_user=True)
    if is_graded and limits.confine == "auto":
        # Only `off` lets a grade rest on games that were not confined.
        limits = replace(limits, confine="require")
    if limits.confine != "off" and not on_cluster:
        say(f"Entries are {confinement.promise(limits, private)}")
    return limits


def _files_named(specs: Sequence[str]) -> list[Path]:
    """As a SPEC's file, in its command, or in its options."""
    words = [word for spec in specs for way in (":", "[:,=\\s'\"]") for word in re.split(way, spec)]
    return [Path(word) for word in [*specs, *words] if os.path.exists(word)]  # noqa: PTH110
