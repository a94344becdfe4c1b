"""`match` and `tournament` between Python files that play at random, beside release 1.0.

The two releases take turns, three times each, and the medians are compared. Times are by the wall
clock, from the command's start to its exit, so they include every load and untimed move.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import Row
from benchmarks.released import DROPFOUR, RELEASE_1_0, fresh_copy

_TURNS = 3
_ENTRANTS = 30
_BOT = "# Entrant {}\ndef choose(turn):\n    return turn.rng.choice(turn.board.open_columns)\n"
_COMMANDS = {
    "`match` of two files": ["match", "class/0.py", "class/1.py", "--games=1000"],
    f"`tournament` of {_ENTRANTS} files": ["tournament", "class", "--restart"],
}


def measure() -> Iterator[Row]:
    with fresh_copy(RELEASE_1_0) as old, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "class").mkdir()
        for number in range(_ENTRANTS):
            (folder / "class" / f"{number}.py").write_text(_BOT.format(number))
        for title, arguments in _COMMANDS.items():
            turns = [[_game_ms(arguments, folder, one) for one in ({}, old)] for _ in range(_TURNS)]
            now, before = map(median, zip(*turns, strict=True))
            yield Row(
                f"{title}, time a game against release 1.0",
                f"{now / before:.2f} times ({now:.1f} ms against {before:.1f})",
            )


def _game_ms(arguments: list[str], folder: Path, variables: dict[str, str]) -> float:
    began = time.monotonic()
    done = subprocess.run(
        [*DROPFOUR, *arguments, "--seed=1", "--json"],
        cwd=folder,
        env=os.environ | variables | {"DROPFOUR_HOME": str(folder / "home")},
        capture_output=True,
        check=True,
    )
    seconds, endings = time.monotonic() - began, json.loads(done.stdout)["endings"]
    # A game cut short by a forfeit would flatter either.
    return 1000 * seconds / (endings.get("four", 0) + endings.get("full", 0))
