import pytest_asyncio


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    from tests.browser import launched  # Checks of an installed wheel have no Playwright.

    async with launched() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def devices(browser):
    from tests.browser import Devices

    yield (devices := Devices(browser))
    await devices.close()
