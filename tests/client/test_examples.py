"""The bots in examples/, and those in the manual's pages for authors."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest

import dropfour_bots
import dropfour_protocol
from dropfour_bots.spec import parse_spec
from dropfour_client.lab.check.checkup import check_up
from tests.bots.outside import LONG_CLOCK_MS, write
from tests.support import ROOT, dropfour_here

pytestmark = pytest.mark.usefixtures("one_fork_server")

API = ROOT / "docs/reference/bot-api.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def verdicts(spec):
    findings = check_up(parse_spec(spec), move_ms=LONG_CLOCK_MS, bank_ms=0)
    return {finding.verdict for finding in findings}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.mark.parametrize(
    "spec",
    [
        "centre_bot.py",
        "search_bot.py:depth=3",
        "kaggle:kaggle_agent.py",
        pytest.param("exec:node exec_bot.js", marks=needs("node")),
    ],
)
def test_an_example_passes_every_step_of_the_check(spec, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")

    assert verdicts(spec) == {"ok"}


def test_the_guides_python_bots_play(tmp_path):
    function, subclass = blocks("guides/writing-a-bot.md", "python")

    assert verdicts(str(write(tmp_path / "function.py", function))) == {"ok", "warn"}
    assert verdicts(f"{write(tmp_path / 'copycat.py', subclass)}:curiosity=0.5") == {"ok", "warn"}


@needs("cc")
def test_the_references_c_bot_plays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "leftmost.c", *blocks("reference/programs.md", "c"))
    subprocess.run(["cc", "-o", "leftmost", "leftmost.c"], check=True)

    assert verdicts("exec:./leftmost") == {"ok", "warn"}


def test_the_references_session_is_true():
    failed, attempted = doctest.testfile(str(API), module_relative=False)

    assert (failed, attempted) == (0, 4)


def test_the_guides_commands_run(tmp_path):
    *_, export = blocks("guides/kaggle.md", "sh")
    dropfour_here("new", cwd=tmp_path)

    for line in "".join([*blocks("guides/debugging.md", "sh"), export]).splitlines():
        _, command, *arguments = shlex.split(line)
        # A short clock would make this a test of the machine.
        clock = [] if command == "export" else [f"--move-ms={LONG_CLOCK_MS}"]
        done = dropfour_here(command, *arguments, *clock, cwd=tmp_path)
        # The starter is not mended, and so repeats its blunders.
        assert done.returncode == 0 or "FAIL  positions" in done.stdout, line


def test_the_reference_names_the_whole_public_api():
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", API.read_text()))))
    board = [name for name in dir(dropfour_protocol.Board) if not name.startswith("_")]

    assert {*dropfour_bots.__all__, *dropfour_protocol.__all__, *board} - words == set()
