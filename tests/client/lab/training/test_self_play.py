import asyncio
import json
import re
import shlex
import signal
import subprocess

import pytest

from dropfour_bots.engine.ntuple.network import load_network
from dropfour_bots.spec import parse_spec
from dropfour_client.cli.train_ntuple import train_ntuple
from dropfour_client.display.standings import fetch_standings
from dropfour_client.lab.training import network_tests
from dropfour_protocol import Rules
from dropfour_protocol.files import FileError, FileInUse, FileLock
from tests.support import DROPFOUR, PATIENCE, ROOT, dropfour_here, eventually
from tests.wire import join, server_here


@pytest.fixture(autouse=True)
def short_tests(monkeypatch):
    monkeypatch.setattr(network_tests, "TEST_GAMES", 10)
    monkeypatch.setattr(network_tests, "_BRIEF_GAMES", 4)
    monkeypatch.setattr(network_tests, "_HARD_OPENINGS", 20)
    monkeypatch.setattr(network_tests, "_SOLVED_POSITIONS", 10)


def train(path, games, seed=None, **options):
    train_ntuple(
        parse_spec(f"ntuple:weights={path}"), games=games, seed=seed, as_json=True, **options
    )


def test_resumed_run_ends_as_an_unbroken_one_does(tmp_path):
    train(tmp_path / "whole", 90, seed=7)
    train(tmp_path / "parts", 40, seed=7)
    train(tmp_path / "parts", 30)
    train(tmp_path / "parts", 20, seed=7)

    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()


def test_new_seed_changes_the_games_and_keeps_what_was_learned(tmp_path):
    train(tmp_path / "net", 10, seed=1)
    before = load_network(tmp_path / "net")
    train(tmp_path / "net", 10, seed=2)
    after = load_network(tmp_path / "net")

    assert (after.seed, after.games, after.tuples) == (2, 20, before.tuples)


def test_curve_runs_from_the_first_game_to_the_last(tmp_path, capsys):
    train(tmp_path / "net", 1700, seed=1)
    report = json.loads(capsys.readouterr().out)

    assert (report["games"], report["seed"]) == (1700, 1)
    assert [point["games"] for point in report["curve"]] == [0, 500, 1000, 1500, 1700]
    first, *_, last = report["curve"]
    assert first["score_against_perfect"] == 0
    assert first["score_against_dumb"] + 0.3 < last["score_against_dumb"]


def test_foreign_file_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("my thesis")

    with pytest.raises(FileError, match="not a file of ntuple weights"):
        train(tmp_path / "notes", 10)

    assert (tmp_path / "notes").read_text() == "my thesis"


def test_file_has_one_trainer_at_a_time(tmp_path):
    lock = FileLock(tmp_path / "net", holder="dropfour train")

    with pytest.raises(FileInUse, match="in use by dropfour train"):
        train(tmp_path / "net", 10)

    lock.release()
    assert not (tmp_path / "net").exists()


def test_stopping_saves_every_game_and_prints_the_curve(home, tmp_path):
    command = [*DROPFOUR, "train", "ntuple", "--minutes", "4", "--seed", "3", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as trainer:
        try:
            next(line for line in trainer.stderr if re.match("After [1-9]", line))
            trainer.send_signal(signal.SIGINT)
            output, errors = trainer.communicate(timeout=PATIENCE)
        finally:
            trainer.kill()
    games = json.loads(output)["games"]
    train(tmp_path / "unbroken", games, seed=3)

    assert (trainer.returncode, "Traceback" in errors) == (130, False)
    assert games > 0
    assert (home / "ntuple.weights").read_bytes() == (tmp_path / "unbroken").read_bytes()


def test_examples_in_the_manual_run(tmp_path):
    manual = (ROOT / "docs/guides/ntuple.md").read_text()
    examples = re.findall(r"^dropfour ((?:train|think) .*?) *(?:#.*)?$", manual, re.MULTILINE)
    shortened = [re.sub(r"--(games|minutes) \d+", "--games 50", example) for example in examples]
    shortened = [example for example in shortened if "--server" not in example]

    results = [dropfour_here(*shlex.split(example), cwd=tmp_path) for example in shortened]

    assert [result.returncode for result in results] == [0] * len(shortened)
    assert "has learned from 50 games" in results[0].stdout


def test_json_tells_this_runs_games_from_the_files(tmp_path, capsys):
    train(tmp_path / "net", 10)
    train(tmp_path / "net", 5)
    report = json.loads(capsys.readouterr().out.splitlines()[-1])

    assert (report["games"], report["total_games"]) == (5, 15)


def test_a_timed_run_on_two_threads_ends_and_draws_its_curve(tmp_path, capsys):
    train(tmp_path / "net", 300, minutes=60, threads=2)
    report = json.loads(capsys.readouterr().out)
    train(tmp_path / "net", None, minutes=0.001)

    assert report["games"] == 300
    assert 0 < report["curve"][0]["mistakes"] < 1
    assert "AlphaZero.jl" in (tmp_path / "net.svg").read_text()


def test_another_board_is_tested_against_mcts(tmp_path, capsys):
    train(tmp_path / "net", 100, rules=(rules := Rules.parse("8x7")))

    last = json.loads(capsys.readouterr().out)["curve"][-1]
    assert 0 <= last["score_against_mcts"] <= 1
    assert 0 <= last["mistakes"] < 1
    assert "AlphaZero" not in (tmp_path / "net.svg").read_text()
    assert load_network(tmp_path / "net", rules).games == 100


async def test_it_plays_on_a_ladder_while_it_trains():
    async with server_here() as url:
        command = [*DROPFOUR, "train", "ntuple", "--minutes=4", "--server", url, "--name=pupil"]
        trainer = await asyncio.create_subprocess_exec(*command)
        try:
            rival = await join(url, "rival")
            await rival.send("seek")
            start = await rival.expect("start")
            await rival.send("resign", game=start["game"])

            async def wins():
                return {row.name: row.wins for row in await fetch_standings(url)}.get("pupil")

            await eventually(wins)
        finally:
            trainer.terminate()
            await trainer.wait()

    assert (start["opponent"], start["rated"]) == ("pupil", True)
