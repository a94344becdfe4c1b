"""Under --gradescope with no Landlock, root runs the entry as another user."""

import importlib.util
import json
import os
import sys
import tempfile
from pathlib import Path

import pytest

import dropfour_bots
from tests.bots.isolation.systems import dropfour_on
from tests.client.tournament.classes import RANDOM, write

SOLVER = Path(dropfour_bots.__file__).with_name("solver.py")
BOOK = importlib.util.find_spec("bitbully_databases").origin
ATTEMPTS = """
import os
def attempt(name, act):
    try:
        act()
        print("could", name)
    except (PermissionError, ImportError):
        print("failed", name)
for path in {paths}:
    attempt(path, lambda: open(path).close())
attempt("write the results", lambda: open("{top}/results/results.json", "w").close())
attempt("signal", lambda: os.kill(os.getppid(), 0))
attempt("the network", lambda: __import__("socket").socket().close())
attempt("import", lambda: __import__("dropfour_bots.solver"))
attempt("use its own files", lambda: [open(name, "w") for name in ("a", os.environ["HOME"] + "/b")])
"""

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux"
)


def is_open_to_all(path):
    return all(folder.stat().st_mode & 1 for folder in path.resolve().parents)


@pytest.fixture
def autograder(monkeypatch):
    """Unlike `tmp_path`, it starts out open to every user."""
    with tempfile.TemporaryDirectory() as outer:
        Path(outer).chmod(0o755)
        top = Path(outer, "autograder")
        (top / "results").mkdir(parents=True)
        (top / "results").chmod(0o777)
        monkeypatch.setenv("DROPFOUR_HOME", str(top / "home"))
        monkeypatch.delenv("DROPFOUR_CONFINE", raising=False)
        yield top


def grade(top, system="landlock_create_ruleset=ENOSYS"):
    flags = ["--gradescope=results/results.json", "--gauntlet=source/staff.py", "--out=games"]
    flags += ["--games=2", "--move-ms=60000", "--parallel=1"]
    return dropfour_on(system, "tournament", "submission", *flags, cwd=top)


def test_it_reaches_no_results_no_staff_files_no_network_and_not_us(autograder):
    paths = [autograder / "source/staff.py", autograder / "games/journal.jsonl", SOLVER, BOOK]
    entry = ATTEMPTS.format(paths=list(map(str, paths)), top=autograder) + RANDOM
    staff = "import bitbully_databases\n" + RANDOM
    write(autograder, {"submission/bot.py": entry, "source/staff.py": staff})
    before = [(path.stat().st_gid, path.stat().st_mode) for path in (autograder, SOLVER)]

    run = grade(autograder)

    if not (is_open_to_all(Path(sys.executable)) and is_open_to_all(SOLVER)):
        assert run.returncode == 1
        assert "nor run them as another user, who needs" in run.stderr
        return
    assert "Entries are run as users of their own" in run.stderr
    output = json.loads((autograder / "results/results.json").read_text())["output"]
    lines = {line.strip() for line in output.splitlines()}
    assert {line for line in lines if line.startswith("could")} == {"could use its own files"}
    assert len({line for line in lines if line.startswith("failed")}) == 8
    assert [(path.stat().st_gid, path.stat().st_mode) for path in (autograder, SOLVER)] == before


def test_no_grade_is_given_where_the_network_would_stay_open(autograder):
    write(autograder, {"submission/bot.py": RANDOM, "source/staff.py": RANDOM})

    run = grade(autograder, "seccomp=ENOSYS")

    assert run.returncode == 1
    assert "whom seccomp cannot keep off the network" in run.stderr
    assert not (autograder / "games/journal.jsonl").exists()
