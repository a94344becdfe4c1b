"""The untimed first move, the seeds, and what Kaggle agents need to run unchanged."""

import json
from functools import partial

import pytest

from dropfour_bots import Game
from dropfour_bots.adapters.conditions import Conditions
from dropfour_protocol import parse_moves
from tests.bots.outside import ask, end_game, forfeit, write

SHORT = Conditions(100, 0, seed="1")


@pytest.fixture
def load(load):
    return partial(load, conditions=Conditions())


def start(bot, moves):
    board = parse_moves(moves)
    bot.game_started(Game("g", board.to_move, "rival", board, rated=False))


def test_a_table_is_built_off_the_clock_and_again_after_a_restart(load, log):
    source = """
        import os, time
        table = []
        def choose(turn):
            if not table:
                print("building")
                time.sleep(0.5)
                table.append(3)
            return os._exit(1) if str(turn.board) == "1" else table[0]
    """
    bot = load(source)

    assert ask(bot) == 3
    assert forfeit(bot, "1")[0] == "crashed"
    end_game(bot)
    assert ask(bot) == 3
    assert log == []  # Only the untimed moves built it, and they print nothing.


@pytest.mark.parametrize(("seconds", "heard"), [(0, []), (0.3, ["start", "move", "aborted None"])])
def test_a_learner_is_taught_nothing(load, log, seconds, heard):
    source = f"""
        import time
        from dropfour_bots import Bot
        class Learner(Bot):
            learns, heard = True, []
            def game_started(self, game): self.heard.append("start")
            def game_ended(self, end): self.heard.append(f"{{end.reason}} {{end.winner}}")
            def choose(self, turn):
                print(self.heard)
                self.heard.append("move")
                time.sleep({seconds})
                return 0
    """
    ask(load(source))

    assert log == [str(heard)]


@pytest.mark.parametrize(
    ("fault", "how"),
    [("time.sleep(60)", "never answered"), ("os._exit(3)", "exited with status 3")],
)
def test_a_bot_that_fails_only_its_untimed_move_still_plays(load, log, fault, how):
    source = f"import os, time\ndef choose(turn):\n    return {fault} if turn.board.moves else 2"

    assert ask(load(source, start_seconds=3)) == 2
    assert log == [f"Asked for a trial move, bot.py {how}"]


@pytest.mark.parametrize(
    "draw",
    [
        "numpy.random.randint(1 << 30)",
        "numpy.random.default_rng().integers(1 << 30)",
        "kept.integers(1 << 30)",
        "at_import + random.randrange(9999)",
        "own.random()",
        "random.Random().random()",
        "random.seed() or random.random()",
        "numpy.random.RandomState().randint(1 << 30)",
        "numpy.random.Generator(numpy.random.PCG64()).random()",
    ],
)
def test_random_numbers_follow_the_seed_whatever_was_played_before(load, log, draw):
    source = f"""
        import numpy, random
        kept, own = numpy.random.default_rng(), random.Random()
        at_import = random.random() + numpy.random.random()
        def choose(turn):
            print({draw})
            return 0
    """
    fresh, used = load(source, conditions=SHORT), load(source, conditions=SHORT)
    for bot, seed in ((fresh, 1), (used, 2), (used, 1)):
        ask(bot, seed=seed)

    assert log[0] == log[2] != log[1]


def test_an_authors_own_numpy_seed_is_left_alone(load, log):
    source = """
        import numpy
        numpy.random.seed(5)
        def choose(turn):
            print(numpy.random.randint(1 << 30))
            return 0
    """
    for seed in (1, 2):
        ask(load(source), seed=seed)

    assert log[0] == log[1]


@pytest.mark.parametrize("is_first", ["obs.step < 2", "sum(map(bool, obs.board)) < 2"])
def test_an_agent_that_sets_itself_up_early_is_shown_the_opening(load, log, is_first):
    source = f"""
        def agent(obs, config):
            global seen
            seen = [] if {is_first} else seen
            seen.append((sum(map(bool, obs.board)), obs.mark, config.timeout))
            print(seen)
            return 0
    """
    bot = load(source, conditions=SHORT)
    start(bot, "44533")
    ask(bot, "44533", move_ms=9000)

    assert log[-1] == "[(1, 2, 0.1), (3, 2, 0.1), (5, 2, 9)]"


def test_an_agent_that_tracks_its_own_moves_is_not_misled(load):
    source = "calls = []\ndef agent(obs, config):\n    calls.append(1)\n    return len(calls)"
    bot = load(source)
    start(bot, "4453")

    assert ask(bot, "4453") == 1


def test_an_agent_that_compiles_on_its_first_call_does_so_before_each_game(load):
    source = """
        import time
        calls = []
        def agent(obs, config):
            time.sleep(0 if calls else 0.2)
            calls.append(1)
            return len(calls)
    """
    bot = load(source, conditions=SHORT)
    for _ in range(2):
        start(bot, "")
        assert ask(bot) == 2
        end_game(bot)


@pytest.mark.parametrize(("margin", "is_advised"), [(0.34, True), (-0.01, False)])
def test_a_negative_budget_names_the_flag(load, margin, is_advised):
    source = f"""
        import time
        def agent(obs, config):
            time.sleep(max(min(config.timeout - {margin}, 0.6), 0))
            return 0
    """
    bot = load(source, conditions=Conditions(300, 0))

    assert ("--like-kaggle" in bot.advice) == is_advised


def test_helpers_find_their_data_and_keep_nothing_between_games(load, tmp_path):
    write(tmp_path / "column.json", json.dumps(2))
    helper = """
        import json
        column = json.load(open("/kaggle_simulations/agent/column.json"))
    """
    write(tmp_path / "kit" / "helper.py", helper)
    source = """
        import os
        from kit import helper
        assert os.path.isdir("/kaggle_simulations/agent")
        def agent(obs, config):
            helper.column += 1
            return helper.column
    """
    bot = load(source)

    assert [ask(bot), ask(bot), end_game(bot), ask(bot)] == [3, 4, None, 3]


def test_an_agent_that_can_load_only_once_in_a_process_still_plays(load):
    source = "import sys\nassert not hasattr(sys, 'ran')\nsys.ran = 1\nagent = lambda obs: 5"

    assert ask(load(source, "kaggle:bot.py")) == 5


def test_what_kaggle_would_refuse(load):
    source = """
        import numpy
        def agent(obs, config):
            return numpy.int64(0)
        def helper(): pass
    """
    assert load(source).kaggle_objections() == [
        "Kaggle would call helper, the last callable; put agent last",
        "it returns a numpy.int64, which Kaggle rules invalid; use int()",
    ]
    assert load("def agent(obs, config):\n    return 0").kaggle_objections() == []
