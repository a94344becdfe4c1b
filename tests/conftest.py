import gc
import os
import secrets
import signal
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

from dropfour_bots.isolation.confinement import obstacle
from dropfour_bots.isolation.fork_server import FORK_SERVER

settings.register_profile("steady", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("steady")

# As in the command: our matrices are small, and idle BLAS threads would spin on the other core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(20_000)

# A background job ignores Ctrl-C, and `nohup` a hang-up. Our commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run every test, at full length")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        items[:] = [item for item in items if not item.get_closest_marker("long")]


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would pass over all that the tests have imported.


def pytest_terminal_summary(terminalreporter, config):
    """Skips with one reason get one line, since pytest joins those that also share a place."""
    for report in terminalreporter.stats.get("skipped", []):
        report.longrepr = (str(config.rootpath / "tests"), None, report.longrepr[2])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own, and none of the user's settings."""
    for name in [name for name in os.environ if name.startswith("DROPFOUR_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("DROPFOUR_HOME", str(tmp_path / "home"))
    if obstacle():
        monkeypatch.setenv("DROPFOUR_CONFINE", "off")  # Or a class would be refused here.
    return tmp_path / "home"


@pytest.fixture(scope="session")
def full(request):
    """Whether to run at full length."""
    return request.config.getoption("--full")


@pytest.fixture(scope="module")
def one_fork_server():
    """A module's bots share it, where each test would otherwise start its own."""
    with FORK_SERVER.in_use():
        yield


@pytest.fixture
def postgres(request):
    """The URL of a new, empty PostgreSQL database. An indirect parameter names its encoding."""
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("set TEST_POSTGRES_URL to a PostgreSQL server where tests may create databases")
    import psycopg

    name = f"dropfour_test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        encoding = getattr(request, "param", "UTF8")
        connection.execute(
            f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
        )
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """A place for `--db`, of each kind."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return str(tmp_path / "arena.db")
