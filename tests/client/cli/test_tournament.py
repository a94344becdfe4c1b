import json
import re
import shlex
import shutil

import pytest

from dropfour_client.cli.tournament import command
from dropfour_client.tournament.standings import Row
from tests.client.tournament.classes import KAGGLE, RANDOM, games_in, write
from tests.support import ROOT, dropfour, dropfour_here

PATIENT = ["--move-ms=20000", "--parallel=1"]
MANUAL = (ROOT / "docs/guides/tournaments.md").read_text()


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_class_becomes_a_gradebook(tmp_path):
    scribbler = "import helper, os\nassert not os.path.exists('mark')\nopen('mark', 'w')\n"
    files = {
        "Zoë, 12:30/bot.py": scribbler + "print('hello')\n" + RANDOM,
        "Zoë, 12:30/helper.py": "",
        "=cmd.py": KAGGLE,
        "random.py": "def choose(turn):\n    return 1 / 0 if turn.board.moves[2:] else 0\n",
        "shell/run": "#!/bin/sh\nwhile read m t; do echo move $((${#m}<3?1:9)); done\n",
        "typo.py": "import no_such_module\n" + RANDOM,
        "essay.pdf": "",
    }
    before = snapshot(write(tmp_path / "class", files))
    results, options = tmp_path / "class-results", ["--openings=empty", *PATIENT]

    done = dropfour("tournament", "class", "random", "--json", *options, cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    rows = {row["name"]: row for row in summary["standings"]}
    assert {name: (row["status"], row["runs_as"], row["games"]) for name, row in rows.items()} == {
        "Zoë, 12:30": ("ok", "python", 8),
        "=cmd": ("ok", "kaggle", 8),
        "random": ("ok", "random", 8),
        "random.py": ("ok", "python", 8),
        "shell": ("ok", "exec", 8),
        "typo": ("broken", "python", 0),
        "essay": ("broken", "", 0),
    }
    assert (rows["random.py"]["note"], rows["shell"]["note"]) == ("crashed ×7", "illegal move ×7")
    assert rows["typo"]["note"].endswith("No module named 'no_such_module' (line 1)")
    assert sum(row["points"] for row in rows.values()) == summary["games"] == 20
    assert len({tuple(game["players"]) for game in games_in(results)}) == 20
    logs = {name: (results / row["log"]).read_text() for name, row in rows.items()}
    assert "    hello\n" in logs["Zoë, 12:30"]
    assert 'File "random.py", line 2' in logs["random.py"]
    assert 'File "typo.py", line 1' in logs["typo"]
    assert done.stderr.index("Estimate: 30 games") < done.stderr.index("typo is broken")
    assert snapshot(tmp_path / "class") == before

    # From inside the submissions, the results are still found beside them.
    again = dropfour("tournament", ".", "random", *options, cwd=tmp_path / "class")

    assert "Resuming with 20 games" in again.stderr
    assert re.search(r"^ *- +essay .* broken$", again.stdout, re.MULTILINE)
    assert "essay: it holds no bot, only essay.pdf" in again.stdout
    assert snapshot(tmp_path / "class") == before


def test_a_bot_that_stops_answering_is_retired(tmp_path):
    stuck = """
import time
def choose(turn):
    if turn.game in ("1", "2", "warm-up", "trial"):
        return turn.board.open_columns[0]
    time.sleep(999)
"""
    write(tmp_path, {"stuck.py": stuck, "ann.py": RANDOM})
    options = ["--games=40", "--move-ms=300", "--parallel=1", "--openings=empty", "--json"]

    done = dropfour_here("tournament", "stuck.py", "--gauntlet=ann.py", *options, cwd=tmp_path)

    summary = json.loads(done.stdout)
    stuck = summary["standings"][-1]
    assert (stuck["name"], stuck["status"], stuck["games"]) == ("stuck", "retired", 40)
    assert summary["endings"]["unplayed"] >= 20
    assert "stuck is retired" in done.stderr


def test_a_bot_that_hangs_on_import_is_broken(tmp_path):
    write(tmp_path, {"c/hang.py": "import time\ntime.sleep(999)\n" + RANDOM, "c/essay.pdf": ""})

    done = dropfour_here("tournament", "c", "--start-seconds=1", cwd=tmp_path)

    assert "hang.py was not ready in 1 s, which --start-seconds sets" in done.stdout
    assert done.returncode == 1
    assert "Error: no two entrants could play" in done.stderr

    # As `*` would, this names the results too.
    again = dropfour_here("tournament", "c", "c-results", "--start-seconds=1", cwd=tmp_path)

    assert again.stdout == done.stdout


def test_a_bot_that_later_fails_to_load_is_broken(tmp_path):
    once = f"open({str(tmp_path / 'mark')!r}, 'x')\n"
    write(tmp_path, {"c/once.py": once + RANDOM, "c/ann.py": RANDOM})

    done = dropfour_here("tournament", "c", "--json", "--confine=off", *PATIENT, cwd=tmp_path)

    rows = json.loads(done.stdout)["standings"]
    assert [(row["points"], row["status"]) for row in rows] == [(0, "ok"), (0, "broken")]
    assert "FileExistsError" in (tmp_path / "c-results" / rows[1]["log"]).read_text()


def test_only_the_mover_is_awake_and_few_are_loaded(tmp_path):
    scan = """
import os, psutil

def choose(turn):
    fork_server = psutil.Process().parent().parent()
    bots = [one for one in fork_server.children(recursive=True) if one.ppid() != fork_server.pid]
    awake = sum(bot.status() != "stopped" for bot in bots)
    print("scan", len(bots), awake, len({bot.cwd() for bot in bots}))
    return turn.board.open_columns[0]
"""
    write(tmp_path / "c", {f"{n}.py": RANDOM for n in range(11)} | {"scan.py": scan})

    dropfour_here(
        "tournament", "c", "--gauntlet=c/scan.py", "--confine=off", *PATIENT, cwd=tmp_path
    )

    log = (tmp_path / "c-results" / "logs" / "scan.log").read_text()
    last_counts = [game.split("scan ")[-1].split() for game in log.split("against")[1:]]
    assert max(int(counts[0]) for counts in last_counts) == 9
    assert last_counts[-1] == ["9", "1", "9"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--games=3"], "--games must be even"),
        (["--update", "--restart"], "exclude each other"),
        (["--out=/dev/null/x"], "cannot write"),
        (["--games=10000", *["dumb"] * 20], "the limit is 2,000,000"),
    ],
)
def test_a_mistake_gets_one_sentence(tmp_path, options, message):
    done = dropfour_here("tournament", "random", "dumb", "--confine=off", *options, cwd=tmp_path)

    assert done.returncode != 0
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_malformed_cluster_address_is_explained(tmp_path):
    done = dropfour_here("tournament", "random", "dumb", "--cluster=tpc://127.0.0.1", cwd=tmp_path)

    assert done.stderr.endswith("write its address like tcp://host:8786\n")


def test_the_manual_names_every_option_and_column():
    flags = [flag for option in command.params for flag in option.opts if flag.startswith("--")]
    pages = ("tournament.md", "grades.md", "results.md")
    manual = "".join((ROOT / "docs/reference" / page).read_text() for page in pages)

    assert [word for word in (*flags, *Row.__struct_fields__) if f"`{word}" not in manual] == []


def test_the_manuals_first_example_runs(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    example = re.search(r"^dropfour (tournament examples.*?)(#|$)", MANUAL, re.MULTILINE)[1]

    done = dropfour_here(*shlex.split(example), "--json", *PATIENT, cwd=tmp_path)

    assert json.loads(done.stdout)["games"] == 6


def test_the_table_explains_a_bound_and_gives_each_cause_once(tmp_path):
    files = {
        "ann.py": RANDOM,
        "nine.py": "def choose(turn): return 9 * bool(turn.board.moves)",
        "typo.py": "\n\ndef f()\n",
    }
    write(tmp_path / "class", files)

    done = dropfour("tournament", "class", "--openings=empty", *PATIENT, cwd=tmp_path)

    assert "? marks an unbeaten entrant" in done.stdout
    assert (done.stdout + done.stderr).count("SyntaxError") == 1
    gradebook = (tmp_path / "class-results" / "standings.csv").read_text()
    assert "SyntaxError: expected ':' (line 3)" in gradebook


def test_another_kind_of_archive_gets_its_cure(tmp_path):
    (tmp_path / "g.7z").write_bytes(b"7z")

    done = dropfour_here("tournament", "g.7z", cwd=tmp_path)

    assert done.returncode == 1
    assert "unpack it, or use a zip" in done.stderr


def test_a_tie_break_can_be_asked_for_afterwards(tmp_path):
    bot = (
        "def choose(turn):\n"
        "    columns = turn.board.open_columns\n"
        "    return columns[({0} + sum(turn.board.moves)) * {0} // 3 % len(columns)]\n"
    )
    numbers = {"one": 3, "two": 1, "three": 4, "four": 6}
    write(tmp_path / "class", {f"{name}.py": bot.format(n) for name, n in numbers.items()})
    arguments = ["tournament", "class", "--openings=empty", "--seed=1", *PATIENT]
    report = tmp_path / "class-results" / "report.html"

    def top(done):
        return [line.split()[:3] for line in done.stdout.splitlines()[1:3]]

    shared = dropfour_here(*arguments, cwd=tmp_path)

    assert top(shared) == [["1", "one", "4"], ["1", "two", "4"]]
    assert "ie-break" not in shared.stdout + report.read_text()

    parted = dropfour_here(*arguments, "--tie-break", cwd=tmp_path)

    assert "Resuming with 12 games" in parted.stderr
    assert top(parted) == [["1", "two", "4"], ["2", "one", "4"]]
    assert parted.stdout.splitlines()[1].endswith("H2H 2")
    assert "Tie-break: H2H 2" in report.read_text()
    assert "head to head" in parted.stdout
    assert "head to head" in report.read_text()
