"""`export --kaggle`. .ci/kaggle plays the same bots in Kaggle's own runner."""

import subprocess
import sys
from pathlib import Path

import pytest

from dropfour_bots.isolation.fork_server import FORK_SERVER
from tests.bots.outside import write
from tests.support import dropfour_here

BOTS = Path(__file__).with_name("bots")
AS_KAGGLE = """
names = {}
exec(open("submission.py").read(), names)
agent = [value for value in names.values() if callable(value)][-1]
config = {"rows": 6, "columns": 7, "inarow": 4, "actTimeout": 2}
print(agent({"board": [0] * 42, "remainingOverageTime": 60}, config))
"""


@pytest.fixture(scope="module", autouse=True)
def one_fork_server():
    with FORK_SERVER.in_use():
        yield


def test_an_export_plays_with_its_options_where_no_package_is_installed(tmp_path):
    done = dropfour_here("export", f"{BOTS}/ours/bot.py:step=-1", "--kaggle", cwd=tmp_path)

    assert "which holds bot.py, helper.py, order.json." in done.stdout, done.stdout + done.stderr
    bare = [sys.executable, "-I", "-S", "-c", AS_KAGGLE]
    assert subprocess.check_output(bare, cwd=tmp_path, text=True) == "6\n"


def test_an_agent_that_kaggle_would_refuse_suits_it_once_exported(tmp_path):
    agent, out = BOTS / "agent/bot.py", tmp_path / "a.tar.gz"

    before = dropfour_here("check", agent, "--like-kaggle").stdout
    done = dropfour_here("export", agent, "--kaggle", "--out", out)
    after = dropfour_here("check", out, "--like-kaggle").stdout

    assert "it imports dropfour, which Kaggle does not have" in before
    assert "it imports helper.py, which one uploaded file would lack" in before
    assert "Kaggle must have what it imports: numpy." in done.stdout
    assert "ok    suits Kaggle" in after


def test_an_export_that_cannot_play_is_not_written(tmp_path):
    write(tmp_path / "bot.py", "def choose(turn):\n    from dropfour_bots import Solver")

    done = dropfour_here("export", "bot.py", "--kaggle", cwd=tmp_path)

    assert done.returncode == 1
    assert "cannot import name 'Solver'" in done.stdout
    assert not (tmp_path / "submission.py").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bot.py --kaggle --out bot.py", "is not an export, and would be replaced"),
        ("bot.py --kaggle --out bot.zip", "must end in .py or .tar.gz"),
        (". --kaggle", "would become part of the bot"),
        ("minimax --kaggle", "is a built-in bot"),
        ("lost.py --kaggle", "there is no file"),
        ("bot.py", "add --kaggle"),
    ],
)
def test_what_cannot_be_exported_is_refused(tmp_path, arguments, cause):
    write(tmp_path / "bot.py", "def choose(turn): return 0")

    assert cause in dropfour_here("export", *arguments.split(), cwd=tmp_path).stderr
