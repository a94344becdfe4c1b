import gc

import pytest
import pytest_asyncio

from dropfour_client.local.processes import private_server
from dropfour_client.tui.model.account import remember


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def server(tmp_path_factory):
    """One real server for many tests. Each test brings players with names of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DROPFOUR_HOME", str(tmp_path_factory.mktemp("server")))
        async with private_server() as running:
            patch.undo()
            yield running


@pytest.fixture(autouse=True)
def few_collections():
    """Textual makes so many objects that the collector would take a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def still_discs(home, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    remember(animation=False)
