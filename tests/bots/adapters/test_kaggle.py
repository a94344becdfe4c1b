import json
from random import Random

import pytest

from dropfour_protocol import DropfourError
from tests.bots.outside import ask, end_game, forfeit, write

KAGGLE = "kaggle:bot.py"


def test_an_agent_gets_kaggles_observation_and_configuration(load, log):
    source = """
        import json
        def agent(obs, config):
            print(json.dumps([obs, config]))
            assert obs.board is obs["board"] and config.inarow == config["inarow"]
            obs.board[0] = config.rows = 9
            return 0
    """
    bot = load(source, KAGGLE)

    ask(bot, "441", move_ms=30_000, bank_ms=1500)
    ask(bot, "441", move_ms=30_000, bank_ms=1500)

    observation, configuration = json.loads(log[-1])
    assert observation == {
        "board": [0] * 28 + [0, 0, 0, 2, 0, 0, 0] + [1, 0, 0, 1, 0, 0, 0],
        "mark": 2,
        "step": 3,
        "remainingOverageTime": 1.5,
    }
    expected = {"rows": 6, "columns": 7, "inarow": 4, "actTimeout": 30, "timeout": 30}
    assert configuration.items() >= (expected | {"agentTimeout": 60}).items()


@pytest.mark.parametrize(
    "source",
    [
        "def play(): return 1",
        "def play(obs): return obs.mark",
        "def play(obs, config, extra=0): return obs.mark",
        "play = lambda obs, config: obs.mark",
        "class A:\n def __call__(self, obs, config): return obs.mark\nplay = A()",
        "def play(obs): return obs.mark\ndef helper(a, b, c): ...\nclass Node: ...",
        "def helper(x): ...\nclass A:\n def go(self, obs, config): return 1\nplay = A().go",
        "def helper(obs): return 5\ndef play(obs): return 1",
        "def my_agent(obs): return 1\ndef helper(board): return board[0]",
        "def agent(obs): return 5\ndef better(obs, config): return 1",
        "def agent(obs): return 5\ndef make(n): return lambda obs: n\nfinal = make(1)",
        "def agent(obs): return 1\ndef legal(obs, config): return [5]",
        "def agent(obs): return 1\ndef is_over(obs, config): return False",
        "def agent(obs): return 1\ndef train(): return 5",
        "def agent(obs): return 5\nN = []\ndef play(obs): N.append(0); return len(N)",
        "def agent(obs): return 1\ndef act(board, column, mark): return 5",
        "import copy\ndef act(obs): return copy.deepcopy(obs).mark\nif __name__ == '__main__': 1/0",
    ],
)
def test_the_agent_is_found_and_called_with_the_arguments_that_it_takes(load, source):
    assert ask(load(source, KAGGLE)) == 1


def test_the_choice_is_stated_and_can_be_overruled(load, log):
    source = "def act(obs): return 1\ndef other(obs): return 2\nclass Node: ..."

    assert ask(load(source, KAGGLE)) == 1
    assert ask(load(source, f"{KAGGLE}:function=other")) == 2
    assert log == [
        "bot.py plays with its function act, where Kaggle would take Node and fail; "
        "add :function=NAME to choose another",
        "bot.py plays with its function other",
    ]


@pytest.mark.parametrize(
    ("source", "options", "report"),
    [
        ("def act(obs): ...", ":function=play", "no function 'play'; it has act"),
        ("def act(obs): ...", ":depth=2", "no option 'depth'; its option is function"),
        ("x = 1", "", r"has no function; define agent\(obs, config\)"),
        ("import no_such_module", "", "ModuleNotFoundError"),
    ],
)
def test_mistakes_are_reported_before_any_game(load, source, options, report):
    with pytest.raises(DropfourError, match=report):
        load(source, KAGGLE + options)


def test_globals_last_through_a_game_and_are_fresh_before_the_next_begins(load, log, tmp_path):
    write(tmp_path / "helper.py", "STEP = 1")
    source = """
        print("loaded")
        calls = 0
        def agent(obs, config):
            import helper
            global calls
            calls += helper.STEP
            return calls
    """
    bot = load(source, KAGGLE)

    assert [ask(bot), ask(bot)] == [1, 2]
    end_game(bot)
    assert log.count("loaded") == 2
    assert ask(bot) == 1


def test_an_agent_that_can_load_only_once_in_a_process_gets_a_new_process(load):
    bot = load("import sys\nassert not hasattr(sys, 'x')\nsys.x = 1\nact = lambda: 1", KAGGLE)

    ask(bot)
    end_game(bot)

    assert ask(bot) == 1


def test_an_agent_is_held_to_the_same_rules(load):
    assert forfeit(load("def agent(obs): return 3.0", KAGGLE))[0] == "illegal"


ROLLS = "import random\n{}\ndef agent(obs, config):\n    return random.randrange(7)\n"


def test_the_random_module_follows_the_turns_seed(load):
    bot = load(ROLLS.format(""), "kaggle:bot.py")

    once, again = ([ask(bot, seed=seed) for seed in range(20)] for _ in range(2))

    assert once == again
    assert len(set(once)) > 1


def test_an_authors_own_seed_is_left_alone(load):
    bot, own = load(ROLLS.format("random.seed(5)"), "kaggle:bot.py"), Random(5)

    assert [ask(bot, seed=1) for _ in range(20)] == [own.randrange(7) for _ in range(20)]
