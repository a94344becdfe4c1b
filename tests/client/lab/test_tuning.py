import json
import math
import os
from random import Random

import pytest
from click.testing import CliRunner

from dropfour_bots.adapters.python_module import FunctionBot
from dropfour_bots.adapters.timed import BotInThread
from dropfour_bots.isolation import usage
from dropfour_bots.spec import SpecError, parse_spec
from dropfour_client.cli import tune
from dropfour_client.games import loaded
from dropfour_client.games.statistics import score_at
from dropfour_client.lab.tuning import saved
from dropfour_client.lab.tuning.ranges import read_ranges
from dropfour_client.lab.tuning.spsa import Spsa
from dropfour_protocol.files import FileError

# It plays at random the more often, the further its options are from x=0.7 and n=6.
PEAK = """
def choose(turn, x=0.4, n=3, idle=0.0):
    board = turn.board
    urgent = board.winning_columns(board.to_move) or board.winning_columns(board.to_move.other)
    is_careless = turn.rng.random() < 2 * abs(x - 0.7) + abs(n - 6) / 10
    return turn.rng.choice(board.open_columns if is_careless else urgent or board.open_columns)
"""
FORMAT_1 = (
    '{"format":1,"seed":9,"spsa":{"trials":10,"places":[0.5],"sums":[4.5],"done":10,"averaged":6}}'
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command, with the bot in this process: a tuning would start it hundreds of times."""
    exec(PEAK, names := {})

    def in_thread(spec, *_):
        options = {name: float(value) for name, value in spec.options.items()}
        bot = FunctionBot(lambda turn: names["choose"](turn, **options))
        return BotInThread("peak", lambda: bot, usage.of_own_code)

    monkeypatch.setattr(loaded, "_in_process", in_thread)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "peak.py").write_text(PEAK)
    arguments = ["peak.py", "--move-ms=60000", "--json"]
    return lambda *options: CliRunner().invoke(tune.command, [*arguments, *options])


def test_it_finds_a_known_optimum_and_shows_the_gain(run, home):
    found = json.loads(run("--vary=x=0..1", "--vary=n=0..10", "--games=800", "--seed=1").stdout)

    assert found["options"] == {"x": pytest.approx(0.7, abs=0.03), "n": 6}
    assert (found["start"], found["improved"]) == ({"x": 0.4, "n": 3}, True)
    assert found["match"]["games"] == 160
    assert not list((home / "tuning").iterdir())


def test_it_says_when_it_found_nothing(run):
    found = json.loads(run("--vary=idle=-1..1", "--games=40", "--seed=1").stdout)

    assert not found["improved"]
    assert found["verdict"].startswith("Tuning found nothing")


def test_a_resumed_tuning_ends_as_an_unbroken_one_would(run, monkeypatch):
    options, save = ["--vary=x=0..1", "--games=80", "--seed=2"], saved.save
    unbroken = json.loads(run(*options, "--parallel=1").stdout)

    def save_and_stop(path, seed, spsa):
        save(path, seed, spsa)
        if spsa.done == 12:
            raise KeyboardInterrupt

    monkeypatch.setattr(saved, "save", save_and_stop)
    stopped, resumed = run(*options), run(*options)

    assert "the same command resumes" in stopped.stderr
    assert "Resuming after 48 games" in resumed.stderr
    assert json.loads(resumed.stdout)["options"] == unbroken["options"]
    assert json.loads(resumed.stdout)["match"]["pairs"] == unbroken["match"]["pairs"]


def test_a_file_of_format_1_is_found_and_opens(run, home):
    (home / "tuning").mkdir(parents=True)
    (home / "tuning" / "e2fd3958b1c02707.json").write_text(FORMAT_1)

    found = json.loads(run("--vary=x=0..1", "--games=40", "--test-games=2").stdout)

    assert (found["options"], found["match"]["seed"]) == ({"x": 0.75}, 9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FORMAT_1[:30], "is damaged"),
        ('{"format":2}', "from a later release"),
        (FORMAT_1.replace("[0.5]", "[]"), "does not fit"),
    ],
)
def test_a_file_that_cannot_be_resumed_is_refused(tmp_path, text, cause):
    (path := tmp_path / "a.json").write_text(text)

    with pytest.raises(FileError, match=f"{cause}.*--restart"):
        saved.load(path, Spsa.start(10, [0.0]))


@pytest.mark.parametrize("seed", range(5))
def test_spsa_ends_near_the_top_of_a_shallow_noisy_hill(seed):
    rng, top, spsa = Random(seed), [0.2, 0.8, 0.6], Spsa.start(1000, [0.9, 0.1, 0.1])

    def elo(places):
        return -200 * math.dist(places, top) ** 2

    while spsa.done < spsa.trials:
        trial = spsa.propose(rng, [0, 0, 0])
        chance = score_at(elo(trial.plus) - elo(trial.minus))
        spsa.learn(trial, sum(1 if rng.random() < chance else -1 for _ in range(4)) / 4)

    assert elo(spsa.best) > -5


@pytest.mark.parametrize(
    ("source", "options", "vary", "is_whole", "start"),
    [
        ("def choose(turn, w=0.25): ...", "", "w=0..1", False, 0.25),
        ("def choose(turn, *, w: float = 1): ...", ":w=2", "w=0..4", False, 2),
        ("W = -3\ndef choose(turn, w=W): ...", "", "w = -5..5", True, -3),
        ("class A(Bot):\n def __init__(self, v=1, w=9): ...", "", "w=2..4", True, 9),
        ("@dataclass\nclass A(Bot):\n w: float = 0.5", "", "w=0..2", False, 0.5),
        ("def choose(turn, **options): ...", "", "w=0..1.0", False, 0.5),
        ("def choose(turn, w): ...", "", "w=2..6", True, 4),
    ],
)
def test_an_option_has_the_bots_own_type_and_start(
    tmp_path, source, options, vary, is_whole, start
):
    (bot := tmp_path / "bot.py").write_text(source)

    (read,) = read_ranges(parse_spec(f"{bot}{options}"), [vary])

    assert (read.is_whole, read.start) == (is_whole, start)


@pytest.mark.parametrize(
    ("spec", "vary", "cause"),
    [
        ("minimax", ["depth=4..2"], "LOW below HIGH"),
        ("minimax", ["depth=1..inf"], "LOW below HIGH"),
        ("minimax", ["depth"], "NAME=LOW..HIGH"),
        ("minimax", ["depth=1..2.5"], "is a whole number"),
        ("minimax", ["depth=1..2", "depth=1..3"], "depth twice"),
        ("minimax:ties=first", ["ties=1..2"], "is not a number"),
        ("exec:node bot.js", ["depth=1..2"], "takes no options"),
    ],
)
def test_a_bad_range_is_named(spec, vary, cause):
    with pytest.raises(SpecError, match=cause):
        read_ranges(parse_spec(spec), vary)
