import pytest_asyncio


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_devices():
    from tests.browser import Devices, launched  # Checks of an installed wheel have no Playwright.

    async with launched() as browser:
        yield Devices(browser)


@pytest_asyncio.fixture(loop_scope="session")
async def devices(shared_devices):
    yield shared_devices
    await shared_devices.close()
