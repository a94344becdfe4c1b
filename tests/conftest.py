import os

import pytest
from hypothesis import settings

settings.register_profile("steady", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("steady")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run fault and soak tests at full length")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own, and none of the user's settings."""
    for name in [name for name in os.environ if name.startswith("DROPFOUR_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("DROPFOUR_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
