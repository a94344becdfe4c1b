"""An author at a browser, with the test in the place of the hosting process."""

from base64 import b64decode

import pytest
from playwright.async_api import expect

from dropfour_server.clock import TimeControl
from tests.browser import PHONE, PROJECTOR, button, check_looks
from tests.client.web.playing import (
    arena,
    challenged_by,
    online,
    page_url,
    returning,
    says,
    visiting,
)
from tests.wire import OPERATOR, join

pytestmark = pytest.mark.asyncio(loop_scope="session")

CODE = "# é\n" * 60_000
DROP = """(code) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([code], "my_bot (1).py"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""

# Holds an upload at the reading of its file, until the page calls `release`.
HOLD = """() => {
    const read = FileReader.prototype.readAsDataURL;
    FileReader.prototype.readAsDataURL = function (blob) {
        window.release = () => read.call(this, blob);
    };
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
        await expect(status).to_contain_text("It needs an opponent")
        await button(page, "Note").click()
        await page.get_by_label("Note", exact=True).fill("<i>deeper</i>")
        await page.keyboard.press("Enter")
        await expect(page.locator(".history").first).to_contain_text("<i>deeper</i>")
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
        await host.ask("ban", "done", name=bot["name"])
        await expect(page.locator("main")).to_contain_text("is banned")
        await expect(page.locator("main")).not_to_contain_text("is playing")
        await host.ask("ban", "done", name=bot["name"], lift=True)
        await expect(status).to_contain_text("Version 1 is playing")
        await expect(page.locator("main")).not_to_contain_text("is banned")
        await button(page, "Withdraw").click()
        await button(page.locator("dialog"), "Withdraw").click()
        await expect(status).to_contain_text("No version is playing")

        stranger = await visiting(devices, page_url(url, "#/upload/Zoë-my_bot"))
        await button(stranger, "I have a token").click()
        await stranger.get_by_label("Token").fill("not-the-token-of-that-bot")
        await button(stranger, "Open").click()
        await expect(stranger.locator("dialog")).to_contain_text("No account here has that token")


async def test_a_file_that_could_not_be_sent_says_so_until_it_is(devices):
    async with arena(hosted_clock=TimeControl(100, 10_000)) as url:
        page = await returning(devices, url, "Zoë", "#/upload")
        await page.evaluate(DROP, "code")
        await button(page, "Upload").click()
        await expect(page.locator("h1")).to_have_text("Zoë-my_bot")

        await page.evaluate("import('./state.js').then(({ server }) => server.stop())")
        await page.evaluate(DROP, "second")
        await expect(page.get_by_role("alert")).to_contain_text("The server is away")
        await page.evaluate("import('./state.js').then(({ server }) => server.open())")
        await expect(page.get_by_role("alert")).to_be_empty()
        await expect(page.locator("main")).to_contain_text("has not been uploaded")
        await button(page, "Send it again").click()

        await expect(page.locator("main")).to_contain_text("Version 2 is waiting")
        await expect(page.locator("main")).not_to_contain_text("has not been uploaded")


async def test_an_interrupted_upload_leaves_no_bot_and_a_slow_one_interrupts_no_game(devices):
    async def begin_upload():
        await page.evaluate(HOLD)
        await page.evaluate(DROP, "code")
        await button(page, "Upload").click()
        await expect(page.locator("progress")).to_be_visible()

    async with arena(hosted_clock=TimeControl(100, 10_000)) as url:
        page = await returning(devices, url, "Zoë", "#/upload")
        await begin_upload()
        await page.reload()
        await online(page)
        await expect(page.locator("main")).not_to_contain_text("My bots")

        await begin_upload()
        await challenged_by(await join(url, "rival", kind="human"), page, "Zoë")
        await page.evaluate("release()")
        await expect(page.locator(".tray")).to_contain_text("Zoë-my_bot is uploaded.")
        await says(page, "Your move")

        # As if the server's answer had been lost.
        await page.evaluate("delete localStorage['dropfour / bots']; location.hash = '#/upload'")
        await page.reload()
        await expect(page.locator("main")).to_contain_text("My bots")
