"""An author at a browser, with the test in the place of the hosting process."""

from base64 import b64decode

import pytest
from playwright.async_api import expect

from dropfour_server.clock import TimeControl
from tests.browser import PHONE, PROJECTOR, button, check_looks
from tests.client.web.playing import arena, page_url, returning, visiting
from tests.wire import OPERATOR, join

pytestmark = pytest.mark.asyncio(loop_scope="session")

CODE = "# é\n" * 60_000
DROP = """(code) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([code], "my_bot.py"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


async def judge(host, **verdict):
    load = await host.expect("load")
    await host.send("report", job=load["job"], bot=load["bots"][0], **verdict)
    return load["bots"][0]


@pytest.mark.parametrize("size", [PHONE, PROJECTOR])
async def test_an_author_drops_a_file_reads_logs_goes_back_and_withdraws(devices, size):
    async with arena(hosted_clock=TimeControl(100, 10_000)) as url:
        host = await join(url, token=OPERATOR)
        await host.send("host", cores=1)
        page = await returning(devices, url, "Zoë", size=size)
        status = page.locator("main [role=status]")

        await page.evaluate(DROP, CODE)
        await expect(page.get_by_label("The bot's name")).to_have_value("Zoë-my_bot")
        await check_looks(page)
        await button(page, "Upload").click()
        bot = await judge(host)
        await expect(status).to_contain_text("Version 1 is playing")
        piece = await host.ask("get_upload", "upload_piece", name=bot["name"], version=1)
        assert (piece["size"], b64decode(piece["data"])[:5]) == (300_000, "# é\n".encode())

        await page.evaluate(DROP, "second")
        await judge(host)
        await expect(status).to_contain_text("Version 2 is playing")
        await page.evaluate(DROP, "third")
        await judge(host, problem="my_bot.py crashed (line 3)", log="<b>Traceback</b> " * 20)
        await host.send("report", job=0, bot=bot, problem="my_bot.py was not ready in 25 s")
        await expect(page.get_by_text("Version 3 is refused: my_bot.py crashed")).to_be_visible()
        await expect(page.get_by_text("Did not load")).to_be_visible()
        await check_looks(page)
        await button(page, "Log").first.click()
        await expect(page.locator("pre")).to_contain_text("<b>Traceback</b>")
        await check_looks(page)
        await page.keyboard.press("Escape")

        async with page.expect_download() as saving:
            await button(page, "Save").last.click()
        assert (await (await saving.value).path()).read_text(encoding="utf-8") == CODE
        await button(page, "Use").click()
        await expect(status).to_contain_text("Version 1 is playing")
        await button(page, "Withdraw").click()
        await button(page.locator("dialog"), "Withdraw").click()
        await expect(status).to_contain_text("No version is playing")

        stranger = await visiting(devices, page_url(url, "#/upload/Zoë-my_bot"))
        await stranger.get_by_label("Its token").fill("not-the-token-of-that-bot")
        await button(stranger, "Open").click()
        await expect(stranger.get_by_role("alert")).to_contain_text("not the token of Zoë-my_bot")
