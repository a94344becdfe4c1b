import pytest_asyncio

from tests.client.web.playing import arena


@pytest_asyncio.fixture(loop_scope="session")
async def url():
    async with arena() as url:
        yield url
