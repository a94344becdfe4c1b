from contextlib import closing

import pytest

from dropfour_bots.loading import load_bot
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_bots.submissions.notebooks import notebook_source
from dropfour_protocol import DropfourError
from tests.bots.outside import ask
from tests.client.tournament.classes import notebook

NEVER = "def train(*_): raise AssertionError('trained')"


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n!pip install x\nimport math, no_such\nN = math.floor(3.5)"],
        ["import no_such_plotter as plt\nN = 3", "plt.plot([N])\nplt.show()\nprint(1 / 0)"],
        ["%%time\nN = (7\n  % 4)", "%%bash\nN=4", "this is no Python"],
        ["def three(): return 3\nN = three()", "turn = 1 / 0"],
        ["T = []\nfor i in range(3):\n    T.append(i)\nN = len(T)"],
        ["T = {}\ndef init(): T[0] = 3\ninit()\nN = T[0]"],
        ["try:\n    from no_such import N\nexcept ImportError:\n    N = 3"],
        ["class M:\n def load(s): s.n = 3\nm = M()", "m.load()\nm.fit()\nm.draw()\nN = m.n"],
        ["N = 3", NEVER, "train(N)", "N = train()"],
        ["N = 3\nfor episode in range(9):\n    N += 1"],
        ["N = 3\nfor i in range(10**6):\n    N += 1\nwhile N < 9:\n    N += 1"],
        ["N = 3", "for i in range(9):\n    N += 1"],
        ["N = 3\nif __name__ == '__main__':\n    N = 4"],
        ["%%writefile aid.py\nN = 3", "from aid import N"],
        ["N = 3\ndef choose(turn): return 0"],
    ],
)
def test_a_notebook_keeps_what_its_bot_needs_and_no_more(cells):
    data = notebook(*cells, "def choose(turn): return N", "choose(None) / 0").encode()
    namespace = {"__name__": "__main__"}

    exec(notebook_source("bot.ipynb", data), namespace)

    assert namespace["choose"](None) == 3


@pytest.mark.parametrize(
    "ending",
    [
        "from kaggle_environments import agent, utils\n"
        "agent = agent.get_last_callable(utils.read_file('submission.py'))",
        "from submission import agent",
        "import submission\nagent = submission.agent",
        "def load(path): return open(path)\nagent = load('submission.py')",
    ],
)
def test_an_agent_that_is_saved_and_read_back_plays_as_it_was_written(ending):
    wrapped = "def more(f): return lambda obs: f(obs) + 1\nagent = more(agent)"
    data = notebook("def agent(obs): return 2", wrapped, ending).encode()
    namespace = {}

    exec(notebook_source("bot.ipynb", data), namespace)

    assert namespace["agent"](None) == 3


def test_a_syntax_error_in_the_bots_own_cell_is_the_cause():
    source = notebook_source("bot.ipynb", notebook("def f(): ...", "def choose(turn)").encode())

    with pytest.raises(SyntaxError):
        compile(source, "bot.ipynb", "exec")


@pytest.mark.parametrize(
    ("cell", "limit"),
    [("x = 1\n" * 2001, "2,000"), ("#" * 2**21, "1 MB")],
    ids=["statements", "size"],
)
def test_a_notebook_past_a_limit_is_refused(cell, limit):
    with pytest.raises(DropfourError, match=f"limit of {limit}"):
        notebook_source("bot.ipynb", notebook(cell).encode())


@pytest.mark.parametrize(
    "cells",
    [
        ["def weak(obs, config): return 0", "def deep(obs, config): return 3"],
        ["def deep(obs, config): return 3", "def human(obs, config): return int(input())"],
        ["def deep(obs): return aid(obs) + 1", "def aid(obs): return 2"],
        [
            "def my_agent(obs): return 2",
            "def deep(obs): return my_agent(obs) + 1",
            "getsource(deep)",
        ],
        ["def deep(obs): return 3\ndef weak(obs): return 0", "write_agent_to_file(deep, 'a.py')"],
        ["%%writefile submission.py\ndef deep(obs): return 3", "def agent(obs): return 0"],
        ["class Deep:\n def __call__(self, obs): return 3", "deep = Deep()"],
        ["def make(n): return lambda obs, config: n", "agent = make(3)"],
        ["text = '''\ndef deep(obs, config):\n    return 3'''", "open('a.py', 'w').write(text)"],
        ["def deep(obs, config): return 3", "def agent_random(obs, config): return 0"],
        ["def deep(seen, given): return 3 + seen.board[0] * seen['mark']"],
        ["def make(n):\n def inner(obs): return n\n return inner", "deep = make(3)"],
        ["%%writefile submission.py\ndef deep(obs): return 3", "def deep(obs): return 0"],
        ["import no_such\ndef agent(obs): return no_such.move", "def agent(obs): return 3"],
        ["def f(): return 1\nN = f()", "def f(): return 2\ndef agent(obs): return N + f()"],
        ["env = [3]\ndef agent(obs): return env[0]\nenv.run([agent, 'random'])"],
        ["from no_such.lesson import *", "def my_agent(obs, config): return len('abc')"],
        ["import numpy as np", "def my_agent(obs, config): return min(3, np.Inf)"],
    ],
)
def test_the_agent_is_the_function_that_takes_an_observation(tmp_path, cells):
    scoring = "from no_such import evaluate\ndef score(a, b): return evaluate(a, b)\nscore(1, 2)"
    (path := tmp_path / "ann.ipynb").write_text(notebook(*cells, scoring))

    with closing(load_bot(inspect_spec(str(path)))) as bot:
        assert ask(bot) == 3


def test_an_agent_that_is_put_together_from_training_asks_for_its_file():
    cell = "my_agent = '''def my_agent(observation, config):\n    table = ''' + str(table)"

    with pytest.raises(DropfourError, match="hand in the file that it writes"):
        notebook_source("ann.ipynb", notebook("def key(obs): return 0", cell).encode())
