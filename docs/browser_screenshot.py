"""Retake docs/browser.png: a game on a laptop and the lobby on a phone. It needs Chromium."""

import asyncio
import base64
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

from playwright.async_api import async_playwright

from dropfour_bots.spec import parse_spec
from dropfour_client.local.processes import bot_process, private_server

BOTS = ("random", "dumb", "montecarlo", "minimax")
SETTLING_SECONDS = 20
COLUMNS = "44353"


async def main() -> None:
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(private_server())
        for name in BOTS:
            bot = bot_process(
                parse_spec(name), server.url, name=name, token=server.operator_token, ladder=True
            )
            await (await stack.enter_async_context(bot)).ready()
        await asyncio.sleep(SETTLING_SECONDS)
        playwright = await stack.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))

        async def opened(width, scheme):
            size = {"width": width, "height": 620}
            page = await browser.new_page(viewport=size, color_scheme=scheme, device_scale_factor=2)
            await page.goto(server.url.replace("ws", "http", 1))
            return page

        laptop = await opened(920, "dark")
        await laptop.locator(".bot", has_text="minimax").click()
        await laptop.get_by_label("Your name").fill("Student One")
        await laptop.keyboard.press("Enter")
        for column in COLUMNS:
            await laptop.locator(".status.good").wait_for()
            await laptop.keyboard.press(column)
        await laptop.locator(".columns button").nth(5).hover()
        phone = await opened(360, "light")
        await asyncio.sleep(2)

        shots = [base64.b64encode(await page.screenshot()).decode() for page in (laptop, phone)]
        look = "height:620px;border-radius:14px;outline:1px solid #8885;outline-offset:-1px"
        images = "".join(f'<img style="{look}" src="data:image/png;base64,{s}">' for s in shots)
        sheet = await browser.new_page(viewport={"width": 1300, "height": 620})
        await sheet.set_content(f'<body style="margin:0;display:flex;gap:20px">{images}')
        await sheet.screenshot(path=Path(__file__).with_name("browser.png"), omit_background=True)


if __name__ == "__main__":
    asyncio.run(main())
