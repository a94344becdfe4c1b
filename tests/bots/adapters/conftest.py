from contextlib import ExitStack, closing

import pytest

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.submissions.inspector import inspect_spec
from tests.bots.outside import Log, write

# Most of these bots are written to fail, and would do so in their untimed move too.
COLD = Conditions(warms_up=False)


@pytest.fixture(scope="module", autouse=True)
def one_fork_server():
    with FORK_SERVER.in_use():
        yield


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def load(tmp_path, monkeypatch, log):
    """Load a SPEC in a folder of the test's own, after writing any source to bot.py."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as bots:

        def load(source=None, spec="bot.py", conditions=None, **limits):
            conditions = conditions or (Conditions() if spec.startswith("exec:") else COLD)
            if source is not None:
                write(tmp_path / "bot.py", source)
            bot = load_bot(
                inspect_spec(spec), log=log.append, limits=Limits(**limits), conditions=conditions
            )
            return bots.enter_context(closing(bot))

        yield load
