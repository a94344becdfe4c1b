import pytest_asyncio

from tests.browser import Devices, launched
from tests.client.web.playing import arena


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with launched() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def devices(browser):
    yield (devices := Devices(browser))
    await devices.close()


@pytest_asyncio.fixture(loop_scope="module")
async def url():
    async with arena() as url:
        yield url
