import pytest
from playwright.async_api import expect

import dropfour
from tests.browser import launched


@pytest.fixture
def html():
    def left(turn):
        return 0

    def right(turn):
        turn.report(columns={6: 12}, text="</script><b>Far right")
        return 6

    left.__name__ = "a<b>c"
    return dropfour.play(left, right, move_ms=60_000)._repr_html_()


async def test_a_replay_steps_where_scripts_run_and_is_text_elsewhere(html):
    async with launched() as browser:
        live, still = [await browser.new_page(java_script_enabled=on) for on in (True, False)]
        await live.evaluate("html => { document.body.innerHTML = html; }", html)
        await still.set_content(html)

        frame = live.frame_locator("iframe")
        await expect(frame.get_by_role("status")).to_have_text("a<b>c wins: four in a row")
        await frame.get_by_label("Previous move").click()
        await expect(frame.get_by_label("The board after 1 7 1 7 1 7", exact=True)).to_be_visible()
        await expect(frame.locator(".said")).to_have_text("</script><b>Far right")
        await expect(frame.locator(".chosen")).to_have_text("12")
        await expect(live.locator("pre")).to_be_hidden()
        assert "| X     O |" in await still.inner_text("body")
        assert not await still.locator("iframe").is_visible()
