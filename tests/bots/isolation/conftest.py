from contextlib import ExitStack, closing

import pytest

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.submissions.inspector import inspect_spec
from tests.bots.outside import Log, write

COLD = Conditions(warms_up=False)


@pytest.fixture
def log():
    return Log()


@pytest.fixture(scope="module")
def one_fork_server():
    with pytest.MonkeyPatch.context() as patch, FORK_SERVER.in_use():
        patch.setenv("GRADEBOOK_KEY", "open-" + "sesame")
        yield


@pytest.fixture
def confined(one_fork_server, tmp_path, monkeypatch, log):
    """Load the folder `entry`, after writing any source to its bot.py."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as bots:

        def load(source=None, spec="entry", **limits):
            if source is not None:
                write(tmp_path / "entry" / "bot.py", source)
            limits = Limits(**{"confine": "require", **limits})
            bot = load_bot(inspect_spec(spec), log=log.append, limits=limits, conditions=COLD)
            return bots.enter_context(closing(bot))

        yield load
