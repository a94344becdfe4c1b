import json
import os
import random
import sys
import traceback
from types import ModuleType

import numpy as np
import pytest

import dropfour
from dropfour_bots.isolation import stopwatch, usage
from tests.bots.outside import LONG_CLOCK_MS, write
from tests.support import dropfour as command

DICE = """
import random
import numpy as np

def agent(obs, config):
    free = [c for c in range(config.columns) if not obs.board[c]]
    return int(np.random.choice(free)) if random.random() < 0.5 else random.choice(free)
"""


def leftmost(turn):
    return turn.board.open_columns[0]


def moves(result):
    return [list(game.moves) for game in result.records]


@pytest.mark.parametrize("rules", ["7x6", "11x9:5"])
def test_a_seed_gives_the_games_and_the_result_of_the_command(tmp_path, rules):
    file, saved, names = write(tmp_path / "dice.py", DICE), tmp_path / "games.jsonl", {}
    exec(DICE, names)
    options = {"games": 12, "seed": 7, "rules": rules, "move_ms": LONG_CLOCK_MS}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]

    printed = json.loads(command("match", file, "dumb", *flags, "--json", "--save", saved).stdout)
    as_file = dropfour.match(file, "dumb", **options)
    as_function = dropfour.match(names["agent"], "dumb", **options)

    assert moves(as_file) == moves(as_function) == [json.loads(x)["moves"] for x in saved.open()]
    assert len(printed.pop("ms_per_move")) == len(as_file.ms_per_move)
    assert {key: getattr(as_file, key) for key in printed} == printed


class Leftmost(dropfour.Bot):
    def __init__(self):
        self.heard = []

    def choose(self, turn):
        return np.int64(leftmost(turn))

    def game_started(self, game):
        self.heard.append(game.seat)

    def game_ended(self, result):
        self.heard.append(result.reason)

    def close(self):
        self.heard.append("closed")


@pytest.mark.parametrize(
    "side",
    [
        lambda t, depth=3: t.board.open_columns[0],
        lambda o, c: o.board[: c.columns].index(0),
        lambda observation: observation["board"].index(0),
        Leftmost,
        Leftmost(),
        dropfour.policy_bot(lambda seen: np.arange(7.0)[::-1]),
        dropfour.policy_bot(lambda seen: seen["action_mask"].argmax()),
    ],
)
def test_every_kind_of_side_plays(side):
    expected = dropfour.match(leftmost, "random", games=6, seed=1, move_ms=LONG_CLOCK_MS)

    result = dropfour.match(side, "random", games=6, seed=1, move_ms=LONG_CLOCK_MS)

    assert moves(result) == moves(expected)


def test_a_bot_hears_of_its_games_and_stays_open():
    dropfour.match(bot := Leftmost(), "dumb", games=2, seed=1, move_ms=LONG_CLOCK_MS)

    assert bot.heard == [0, "four", 1, "four"]


def test_an_agent_that_counts_steps_is_shown_its_opening():
    steps = []

    def agent(obs, config):
        steps.append(obs.step)
        return obs.board.index(0)

    dropfour.play(agent, "dumb", seed=1, openings="random:4", move_ms=LONG_CLOCK_MS)

    assert steps[:3] == [0, 2, 4]


def test_the_callers_generators_and_variables_are_left_as_they_were(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    exec(DICE, names := {})
    variables = dict(os.environ)
    random.seed(5), np.random.seed(5)

    dropfour.match(names["agent"], write(tmp_path / "dice.py", DICE), games=2)
    with pytest.raises(ZeroDivisionError):
        dropfour.play(lambda turn: random.random() / 0, "random")

    assert random.random() == random.Random(5).random()
    assert np.random.rand() == np.random.RandomState(5).rand()
    assert dict(os.environ) == variables


def test_an_exception_comes_with_its_own_traceback():
    def broken(turn):
        return {}["depth"]

    with pytest.raises(KeyError) as raised:
        dropfour.match(broken, "random")

    assert traceback.extract_tb(raised.tb)[-1].line == 'return {}["depth"]'


def test_an_illegal_move_forfeits_and_is_explained(capsys):
    result = dropfour.match(lambda turn: 7, "random", games=4, move_ms=LONG_CLOCK_MS)

    assert (result.endings, result.forfeits) == ({"illegal": 4}, [4, 0])
    assert "lambda returned 7, but columns are numbered 0-6" in result.records[0].fault
    assert capsys.readouterr().err.count("forfeited game") == 1


def test_a_late_move_loses_unless_it_is_the_first(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: now[0])
    monkeypatch.setattr(usage, "of_this_thread", lambda: stopwatch.Usage(now[0], {}))

    def slow(turn):
        now[0] += 0.5
        return leftmost(turn)

    late = dropfour.play(slow, "random", move_ms=100)
    banked = dropfour.play(slow, "dumb", move_ms=100, bank_ms=600, seed=1)

    assert (late.reason, late.winner, len(late.moves)) == ("timeout", 1, 2)
    assert (banked.reason, len(banked.moves)) == ("timeout", 6)


def test_ctrl_c_keeps_the_finished_games():
    class Interrupted(Leftmost):
        def game_started(self, game):
            if len(self.heard) == 5:
                raise KeyboardInterrupt

    result = dropfour.match(Interrupted(), "random")

    assert (result.games, len(result.records), result.stopped) == (5, 5, "interrupted")


async def test_a_match_runs_inside_an_event_loop(tmp_path):
    assert dropfour.match(write(tmp_path / "dice.py", DICE), "dumb", games=2).games == 2


def test_a_match_leaves_the_house_learner_untaught(home):
    dropfour.match("learner", "random", games=4)

    assert not (home / "connect4data.txt").exists()


def test_names_stay_text_in_a_notebook():
    def hostile(turn):
        return leftmost(turn)

    hostile.__name__ = "a<img src=x onerror=alert(1)>b"
    result = dropfour.match(hostile, "random", games=2)

    for page in result._repr_html_(), result.records[0]._repr_html_():
        assert "<img" not in page
        assert "a&lt;img" in page


def test_imported_versions_are_named_after_their_modules(monkeypatch):
    def imported(name):
        module = ModuleType(name)
        exec("def choose(now): return now.board.open_columns[0]", vars(module))
        monkeypatch.setitem(sys.modules, name, module)
        return module.choose

    assert list(dropfour.play(imported("v2"), imported("bots.agent")).players) == ["v2", "agent"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"a": 3}, "a SPEC, a function or a Bot, and not a int"),
        ({"a": json}, "json is a module; give its bot, such as json.choose"),
        ({"a": "dumbo"}, "did you mean dumb"),
        ({"games": 0}, "games must be a whole number from 1"),
        ({"games": 2.5}, "games must be a whole number"),
        ({"seed": "x"}, "seed must be a whole number"),
        ({"move_ms": 0}, "leaves no time"),
        ({"rules": "big"}, "is not a board"),
        ({"a": dropfour.policy_bot(lambda seen: [1, 2])}, "returned 2 numbers"),
    ],
)
def test_a_bad_argument_is_named(options, cause):
    with pytest.raises(dropfour.DropfourError, match=cause):
        dropfour.match(**{"a": "random", "b": "random", **options})
