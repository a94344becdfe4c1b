"""`match`, `tune` and `dataset` on a real Dask cluster. A lost worker is in tests/faults."""

import json
import os

import pytest
from click.testing import CliRunner

import dropfour
from dropfour_client.cli import dataset, match, tune
from dropfour_protocol import DropfourError
from tests.bots.outside import LONG_CLOCK_MS, write

BOT = """
from helper import pick

def choose(turn, care=0.5):
    return pick(turn, care)
"""
HELPER = """
def pick(turn, care):
    wins = turn.board.winning_columns(turn.seat)
    return turn.rng.choice(turn.rng.random() < care and wins or turn.board.open_columns)
"""
CLOCK = f"--move-ms={LONG_CLOCK_MS}"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=str(tmp_path_factory.mktemp("dask")),
    ) as running:
        yield f"--cluster={running.scheduler_address}"


@pytest.fixture(autouse=True)
def files(cluster, tmp_path, monkeypatch):
    """The worker started elsewhere, so it cannot find these by their names."""
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "bot.py", BOT), write(tmp_path / "helper.py", HELPER)


def run(module, *arguments):
    return CliRunner().invoke(module.command, arguments, catch_exceptions=False).stdout


def test_a_match_has_the_same_games_as_anywhere(cluster, tmp_path):
    run(match, "bot.py", "dumb", "--games=21", "--seed=1", CLOCK, "--save=games", cluster)

    here = dropfour.match("bot.py", "dumb", games=21, seed=1, move_ms=LONG_CLOCK_MS)
    there = [json.loads(line) for line in (tmp_path / "games").read_text().splitlines()]
    assert [(tuple(game["players"]), tuple(game["moves"])) for game in there] == [
        (game.players, game.moves) for game in here.records
    ]


@pytest.mark.parametrize(
    ("spec", "cause"), [("bot.py:depth=1", "has no option 'depth'"), ("learner", "learn=off")]
)
def test_a_bot_that_cannot_play_there_is_explained(cluster, spec, cause):
    with pytest.raises(DropfourError, match=cause):
        run(match, spec, "dumb", cluster)


def test_a_tuning_finds_the_same_values_as_here(cluster):
    options = ["bot.py", "--vary=care=0..1", "--games=12", "--test-games=4", "--seed=1", "--json"]

    here, there = (json.loads(run(tune, *options, CLOCK, *where)) for where in ([], [cluster]))

    assert here["options"] == there["options"] != here["start"]


def test_a_dataset_is_the_same_file_as_here(cluster, tmp_path):
    options = ["--positions=70", "--plies=30..36", "--seed=1"]

    run(dataset, *options, "--out=here.csv"), run(dataset, *options, "--out=there.csv", cluster)

    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()
