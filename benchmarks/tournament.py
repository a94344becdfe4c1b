"""`dropfour tournament` on 200 trivial entrants (39,800 games), beside 20 (380 games).

Each entrant is a Python file of its own that plays at random. Time per game runs from the end of
the first game to the end of the last, so it includes every load of a bot on the way, and leaves
out the start-up that would flatter the larger run. The small one is run before and after the large
one, and averaged. Memory is the largest sum of proportional set sizes over the whole process tree,
from the command's start to its exit. The large run takes several minutes.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import psutil

from benchmarks import Row

_FEW, _MANY = 20, 200
_SAMPLE_SECONDS = 0.5
_BOT = "# Entrant {}\ndef choose(turn):\n    return turn.rng.choice(turn.board.open_columns)\n"


class _Run(NamedTuple):
    game_ms: float
    peak_mb: float


def measure() -> Iterator[Row]:
    before, many, after = map(_run, (_FEW, _MANY, _FEW))
    few = map(fmean, zip(before, after, strict=True))
    for (title, unit), large, small in zip(
        (("time per game", "ms"), ("peak memory", "MB")), many, few, strict=True
    ):
        yield Row(
            f"`tournament`, {title}, {_MANY} entrants against {_FEW}",
            f"{large / small:.2f} times ({large:.1f} {unit} against {small:.1f})",
        )


def _run(entrants: int) -> _Run:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "class").mkdir()
        for number in range(entrants):
            (folder / "class" / f"student{number:03}.py").write_text(_BOT.format(number))
        process = psutil.Popen(
            [sys.executable, "-m", "dropfour_client", "tournament", "class", "--seed=1"],
            cwd=folder,
            env=os.environ | {"DROPFOUR_HOME": str(folder / "home")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        peak = 0
        while process.poll() is None:
            peak = max(peak, tree_bytes(process))
            time.sleep(_SAMPLE_SECONDS)
        with (folder / "class-results" / "games.jsonl").open() as lines:
            games = list(map(json.loads, lines))
    # A game cut short by a forfeit would flatter us.
    ends = [game["ended_at"] for game in games if game["reason"] in ("four", "full")]
    if len(ends) != entrants * (entrants - 1):
        raise RuntimeError(f"only {len(ends):,} games among {entrants} entrants were played out")
    return _Run(1000 * (max(ends) - min(ends)) / (len(ends) - 1), peak / 2**20)


def tree_bytes(root: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total
