import errno
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import click
import pytest

from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.limits import ConfineOptions, Limits
from dropfour_client.cli.options.confining import confine_arguments, confine_options
from dropfour_client.display.progress import note
from dropfour_client.tournament.confining import confined_limits
from dropfour_client.tournament.wording import enforced
from tests.bots.isolation.systems import dropfour_on
from tests.bots.outside import wait_for, write
from tests.support import PATIENCE, dropfour, dropfour_here

needs_landlock = pytest.mark.skipif(bool(confinement.obstacle()), reason=confinement.obstacle())

READS = "open({!r}).read()\ndef choose(turn):\n    return turn.board.open_columns[0]\n"


@pytest.fixture(autouse=True)
def a_class(tmp_path, monkeypatch):
    """Student One reads the course's book, and Student Two reads Student One."""
    monkeypatch.chdir(tmp_path)
    book = write(tmp_path / "course" / "book.txt", "4")
    one = write(tmp_path / "class" / "one" / "bot.py", READS.format(str(book)))
    write(tmp_path / "class" / "two" / "bot.py", READS.format(str(one)))


@needs_landlock
def test_a_tournament_keeps_entries_apart_and_says_so(tmp_path):
    flags = ["--allow-read", "course", "--move-ms", "5000", "--parallel", "1"]

    run = dropfour("tournament", "class", "--gauntlet", "random", "--json", *flags)

    results, folder = json.loads(run.stdout), tmp_path / "class-results"
    statuses = {row["name"]: row["status"] for row in results["standings"]}
    assert statuses == {"one": "ok", "two": "broken", "random": "gauntlet"}
    assert results["confined_games"] == results["games"] == 2
    assert "Entries are confined by Landlock and seccomp" in run.stderr
    assert "Entries were confined by Landlock" in (folder / "report.html").read_text()
    rival = tmp_path / "class" / "one" / "bot.py"
    assert f"denied reading {rival}; --allow-read" in (folder / "logs" / "two.log").read_text()


@needs_landlock
def test_on_a_cluster_each_worker_confines_and_says_so(tmp_path):
    distributed = pytest.importorskip("distributed")
    card = tmp_path / "scheduler.json"
    loopback = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    with ExitStack() as held:
        for role in (["scheduler", "--port=0"], ["worker", "--nthreads=1", "--no-nanny"]):
            command = [sys.executable, "-m", "dask", *role, f"--scheduler-file={card}", *loopback]
            held.callback(held.enter_context(subprocess.Popen(command)).kill)
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        with distributed.Client(address, timeout=PATIENCE, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=PATIENCE)
        flags = ["--confine=require", "--allow-read=course", "--move-ms=5000", "--json"]

        run = dropfour_here(
            "tournament", "class", "--gauntlet=random", f"--cluster={address}", *flags
        )

    assert "On the worker tcp://127.0.0.1" in run.stderr
    assert "are confined by Landlock" in run.stderr
    assert json.loads(run.stdout)["confined_games"] == json.loads(run.stdout)["games"] == 2


@needs_landlock
def test_check_shows_the_same_for_a_lone_file_which_plays_from_a_copy(tmp_path):
    source = "import helper\nopen('helper.py', 'w')\n" + READS.format(
        str(tmp_path / "class/one/bot.py")
    )
    write(tmp_path / "mine.py", source)
    write(tmp_path / "helper.py", "kept = True")

    run = dropfour("check", "mine.py", "--confine", "auto")

    assert run.returncode == 1
    assert "Bots are confined by Landlock and seccomp" in run.stderr
    assert f"Confinement denied reading {tmp_path}/class/one/bot.py; --allow-read" in run.stderr
    assert (tmp_path / "helper.py").read_text() == "kept = True"


@needs_landlock
@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "Entries are confined by Landlock"),
        (["--confine", "off"], ""),
        (["--roster", "roster.csv"], "Entries are confined by Landlock"),
        (["--confine", "auto", "--allow-read", "."], "Error: class is within"),
    ],
    ids=["no flag", "off", "graded", "too much allowed"],
)
def test_what_a_class_is_told_before_any_game(tmp_path, flags, said):
    write(tmp_path / "roster.csv", "name\none\ntwo\n")

    run = dropfour_here("tournament", "class", "--dry-run", *flags)

    assert run.stderr.startswith(said)
    assert len(run.stderr.splitlines()) == bool(said)


@pytest.mark.parametrize(
    ("asked", "is_class", "is_graded", "outcome"),
    [
        (None, False, False, "told"),
        (None, True, False, "refused"),
        (None, False, True, "refused"),
        ("auto", True, False, "told"),
        ("auto", True, True, "refused"),
        ("require", False, False, "refused"),
        ("off", True, True, "silent"),
    ],
)
def test_where_the_system_cannot_confine(monkeypatch, capsys, asked, is_class, is_graded, outcome):
    monkeypatch.setattr(confinement, "obstacle", lambda: "confinement needs Linux")
    run = {"is_class": is_class, "is_graded": is_graded, "on_gradescope": False, "private": []}
    decide = partial(confined_limits, Limits(), ConfineOptions(asked), say=note, **run)

    assert (decide(on_cluster=True).confine == "require") == (outcome == "refused")
    if outcome == "refused":
        with pytest.raises(confinement.CannotConfine, match="needs Linux; --confine off would"):
            decide(on_cluster=False)
    else:
        decide(on_cluster=False)
        told = "Entries are not confined, since confinement needs Linux"
        assert (told in capsys.readouterr().err) == (outcome == "told")


@needs_landlock
@pytest.mark.parametrize(
    ("system", "cause"),
    [
        ("landlock_create_ruleset=ENOSYS", "built without Landlock, or a container hides it"),
        ("landlock_create_ruleset=EOPNOTSUPP", "Landlock is switched off"),
        ("listener", "holds the one seccomp listener"),
    ],
)
def test_a_class_is_refused_with_the_cause_before_any_game(tmp_path, system, cause):
    run = dropfour_on(system, "tournament", "class")

    assert run.returncode == 1
    assert cause in run.stderr
    assert "--confine off" in run.stderr
    assert not (tmp_path / "class-results").exists()


@needs_landlock
def test_multiprocessing_works_under_docker_in_a_python_with_no_pidfd_open(tmp_path):
    source = """
import multiprocessing, os
assert not hasattr(os, "pidfd_open")
def choose(turn):
    with multiprocessing.get_context("forkserver").Pool(1) as pool, multiprocessing.Manager() as m:
        return pool.apply(abs, [m.list([-3])[0]])
"""
    write(tmp_path / "pool.py", source)
    write(tmp_path / "conda" / "sitecustomize.py", "import os\nvars(os).pop('pidfd_open', None)")
    conda = os.environ | {"PYTHONPATH": str(tmp_path / "conda")}
    flags = ["--confine=require", "--move-ms=60000", "--json"]

    run = dropfour_on("pidfd_getfd=EPERM", "think", "pool.py", *flags, env=conda)

    assert json.loads(run.stdout)["column"] == 3, run.stderr


@needs_landlock
@pytest.mark.parametrize(
    ("flags", "status"),
    [(["--points=10"], "broken"), (["--points=10", "--allow-solver"], "ok"), ([], "ok")],
    ids=["graded", "allowed", "not graded"],
)
def test_a_graded_entry_is_denied_the_solver_but_an_opponent_is_not(tmp_path, flags, status):
    source = "__import__('bitbully' + '_databases')\n" + READS.format("/dev/null")
    for file in ("borrowers/ann/bot.py", "staff.py"):
        write(tmp_path / file, source)
    write(tmp_path / "borrowers/bob/bot.py", READS.format("/dev/null"))
    options = ["--gauntlet=staff.py", "--games=2", "--move-ms=60000", "--parallel=1", "--json"]

    run = dropfour_here("tournament", "borrowers", *options, *flags)

    rows = {row["name"]: row for row in json.loads(run.stdout)["standings"]}
    assert (rows["ann"]["status"], rows["bob"]["games"]) == (status, 2)
    assert ("--allow-solver" in rows["ann"]["note"]) == (status == "broken")


@needs_landlock
def test_an_old_kernel_is_told_from_a_container():
    why = confinement.support.why_no_landlock

    assert "says that it is 5.4.0-generic" in why(OSError(errno.ENOSYS, ""), "5.4.0-generic")
    assert "a container or" in why(OSError(errno.EPERM, ""), "6.8.0")


def test_the_hosting_child_is_given_the_same_options():
    asked = ConfineOptions("auto", (os.path.realpath("course"),), allow_solver=True)
    given = []
    child = click.command()(confine_options("require")(lambda confining: given.append(confining)))

    child.main(confine_arguments(asked), standalone_mode=False)

    assert given == [asked]


def test_the_report_claims_no_more_than_every_game_had():
    assert enforced(0, 90) == "Entries were not confined"
    assert enforced(40, 90) == "Entries were confined in only 40 of 90 games"
