"""Our solver, its book and our bots are out of a graded entry's reach."""

import importlib.util
import json
import sys
from pathlib import Path

import pytest

import dropfour_bots
from dropfour_bots.faults import LoadError
from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.readable import withheld_paths
from dropfour_bots.isolation.withheld import DENIAL
from tests.bots.outside import ask, forfeit, write

needs_landlock = pytest.mark.skipif(bool(confinement.obstacle()), reason=confinement.obstacle())

OURS = Path(dropfour_bots.__file__).parent
BOOK = Path(importlib.util.find_spec("bitbully_databases").origin).parent
PLAYS = "\ndef choose(turn):\n    return 3\n"


def test_no_file_of_theirs_is_left_off_the_list():
    """A new module that plays, or leans on one that does, must be withheld too."""
    hidden = [Path(path) for path in withheld_paths()]
    sources = [path for path in OURS.rglob("*.py") if not any(map(path.is_relative_to, hidden))]

    assert [path.name for path in sources if "numba import" in path.read_text()] == []
    assert BOOK in hidden


@needs_landlock
def test_none_of_their_files_can_be_read_and_none_is_in_memory(confined, log):
    files = [OURS / "solver.py", *OURS.glob("__pycache__/solver.*"), *BOOK.rglob("*.dat")]
    files += [path for name in ("engine", "players") for path in (OURS / name).rglob("*.*")]
    source = f"""
import json, sys
def readable(path):
    try:
        return bool(open(path, "rb"))
    except PermissionError:
        return False
print(json.dumps([path for path in {list(map(str, files))} if readable(path)]))
print(json.dumps([getattr(module, "__file__", "") for module in sys.modules.values()]))
"""
    confined(
        source + PLAYS, allow_solver=False, allow_read=(str(BOOK.parent), str(OURS / "engine"))
    )

    read, loaded = (json.loads(line) for line in log if line != DENIAL)
    assert read == []
    assert set(map(str, files)) & set(loaded) == set()
    assert log.count(DENIAL) == 1


@needs_landlock
@pytest.mark.parametrize(
    "way",
    [
        "__import__('dropfour_' + 'bots').Solver()",
        "sys.meta_path[:] = sys.meta_path[-3:]; import dropfour_bots.players.random",
        f"exec(open({str(OURS / 'solver.py')!r}).read())",
        "import dropfour; dropfour.match(lambda turn: 0, 'dumb', games=2)",
        "subprocess.run([sys.executable, '-m', 'dropfour_client', 'solve', '4453'], "
        "capture_output=True, check=True)",
    ],
    ids=["disguised", "hook removed", "source", "match", "command"],
)
def test_the_fault_and_the_log_name_the_flag(confined, log, way):
    bot = confined(f"import subprocess, sys\ndef choose(turn):\n    {way}", allow_solver=False)

    assert "--allow-solver" in forfeit(bot)[1].splitlines()[0]
    assert log.count(DENIAL) == 1


@needs_landlock
def test_a_program_is_denied_them_too(confined, log, tmp_path):
    write(tmp_path / "entry" / "run", f"#!/bin/sh\nread m t; cat {OURS}/solver.py && echo move 4")

    assert "--allow-solver" in forfeit(confined(allow_solver=False))[1].splitlines()[0]
    assert DENIAL in log


@needs_landlock
def test_the_rest_of_the_authors_api_works(confined, log):
    source = f"""
import numba, numpy, subprocess
from dropfour import Board, Bot, Turn, draw_board, parse_moves, policy_bot
subprocess.run([{sys.executable!r}, "-c", "import dropfour"], check=True)
"""

    assert ask(confined(source + PLAYS, allow_solver=False)) == 3
    assert log == []


def test_a_bot_may_import_the_environments_that_it_was_trained_in(confined, log):
    pytest.importorskip("dropfour.envs")
    source = "import dropfour.envs\nfrom dropfour.envs.one_player import DropfourEnv"

    assert ask(confined(source + PLAYS, confine="off", allow_solver=False)) == 3
    assert DENIAL not in log


def test_with_no_confinement_an_import_is_still_refused(confined, log):
    with pytest.raises(LoadError, match="--allow-solver"):
        confined(
            "__import__('dropfour_bots.' + 'solver')" + PLAYS, confine="off", allow_solver=False
        )

    assert log == [DENIAL]
