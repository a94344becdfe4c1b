"""Tournaments that are killed, or lose a worker, must end as an undisturbed one does."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from tests.bots.outside import is_gone
from tests.client.tournament.classes import WAITS_MIDWAY, outcomes, write
from tests.support import DROPFOUR, dropfour, dropfour_here, eventually

# The bots wait at a gate that is outside their folders.
COMMAND = ["tournament", "class", "--move-ms=200000", "--seed=7", "--confine=off"]


@pytest.fixture(scope="module")
def entrants(full):
    return [f"s{number}" for number in range(30 if full else 5)]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, entrants):
    folder = tmp_path_factory.mktemp("undisturbed")
    write_class(folder, entrants).touch()
    dropfour(*COMMAND, "--parallel=1", cwd=folder, env=os.environ | {"DROPFOUR_HOME": str(folder)})
    games = outcomes(folder / "class-results")
    assert len({tuple(game[0]) for game in games}) == len(entrants) * (len(entrants) - 1)
    return games


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(command, folder, **options):
            (folder / "tmp").mkdir(parents=True, exist_ok=True)
            own = {"TMPDIR": str(folder / "tmp"), "DROPFOUR_HOME": str(folder / "home")}
            process = subprocess.Popen(command, cwd=folder, env=os.environ | own, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def write_class(folder, entrants):
    gate = folder / "gate"
    write(folder / "class", {f"{n}.py": WAITS_MIDWAY.format(gate=str(gate)) for n in entrants})
    return gate


async def waiting_bot(folder):
    mark = await eventually(lambda: next(folder.glob("waiting-*"), None))
    return psutil.Process(int(mark.name.removeprefix("waiting-")))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
async def test_the_same_command_resumes(tmp_path, start, entrants, undisturbed, ending):
    gate = write_class(tmp_path, entrants)
    journal = tmp_path / "class-results" / "journal.jsonl"
    first = start([*DROPFOUR, *COMMAND, "--parallel=1"], tmp_path, stderr=subprocess.PIPE)
    await waiting_bot(tmp_path)
    await eventually(lambda: journal.read_bytes().count(b'"game"') == 2)
    tree = psutil.Process(first.pid).children(recursive=True)

    first.send_signal(ending)

    said = first.communicate()[1].decode()
    await eventually(lambda: all(map(is_gone, tree)))
    assert list((tmp_path / "tmp").iterdir()) == []
    assert "Traceback" not in said
    assert ("Stopped with 2 games saved" in said) == (ending == signal.SIGINT)

    gate.touch()
    with journal.open("ab") as file:
        file.write(b'{"type":"game","players":["s0",')
    second = dropfour_here(*COMMAND, cwd=tmp_path)

    assert "Resuming with 2 games" in second.stderr
    assert outcomes(journal.parent) == undisturbed


async def test_a_worker_that_dies_is_replaced(tmp_path, start, entrants, undisturbed):
    gate = write_class(tmp_path, entrants)
    tournament = start([*DROPFOUR, *COMMAND, "--parallel=1"], tmp_path)
    bot = await waiting_bot(tmp_path)
    (worker,) = psutil.Process(tournament.pid).children()

    worker.kill()
    await eventually(lambda: is_gone(bot))
    gate.touch()

    assert tournament.wait() == 0
    assert outcomes(tmp_path / "class-results") == undisturbed


async def test_a_cluster_shares_no_files_and_may_lose_a_worker(
    tmp_path, start, entrants, undisturbed
):
    pytest.importorskip("distributed")

    def dask(folder, *arguments):
        loopback = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        return start([sys.executable, "-m", "dask", *arguments, *loopback], tmp_path / folder)

    card = tmp_path / "scheduler.json"
    dask("scheduler", "scheduler", "--port=0", f"--scheduler-file={card}")
    await eventually(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    gate = write_class(tmp_path, entrants)
    command = [*DROPFOUR, *COMMAND, f"--cluster={address}"]
    tournament = start(command, tmp_path, stderr=subprocess.PIPE, text=True)
    assert any("has no workers" in line for line in tournament.stderr)
    # From here on, the entries exist only in a file without a name.
    shutil.rmtree(tmp_path / "class")
    workers = {
        name: dask(name, "worker", address, "--nthreads=1", "--no-nanny") for name in ("a", "b")
    }
    bot = await waiting_bot(tmp_path)
    (lost,) = (name for name in workers if bot.cwd().startswith(f"{tmp_path / name}/"))

    workers[lost].kill()
    await eventually(lambda: is_gone(bot))
    gate.touch()

    said = tournament.stderr.read()
    assert tournament.wait() == 0, said
    assert outcomes(tmp_path / "class-results") == undisturbed
