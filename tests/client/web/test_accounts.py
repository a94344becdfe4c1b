"""Students and their instructor, each at a browser, with the test as the hosting process."""

import json
from datetime import datetime

import pytest
from playwright.async_api import expect

from dropfour_client.local.handed_in import fetch_league
from dropfour_protocol.connection import connected
from dropfour_protocol.messages import Hello
from dropfour_server.clock import TimeControl
from tests.browser import PHONE, button, check_looks
from tests.client.web.playing import arena, online, page_url, returning, visiting
from tests.client.web.test_signing_out import choose, sign_out, stored
from tests.client.web.test_upload import judge
from tests.league import ADA, judged
from tests.support import eventually
from tests.wire import OPERATOR, join, token_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOSTED = TimeControl(100, 10_000)
AS_SAFARI = "Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' })"


async def hosting_for(url, *students):
    host = await join(url, token=OPERATOR)
    await host.send("host", cores=1)
    for name in students:
        await host.ask("set_token", "done", name=name, token=token_of(name))
    await host.ask("set_registration", "done", open=not students)
    return host


async def answer(page, label, text):
    await page.get_by_label(label).fill(text)
    await page.keyboard.press("Enter")


def requests_of(page):
    seen = []
    page.on("request", lambda request: seen.append(request.url))
    return seen


async def test_a_student_opens_their_link_takes_a_name_uploads_and_adds_a_device(devices):
    async with arena(hosted_clock=HOSTED) as url:
        host = await hosting_for(url, "ada")
        page = await devices.open("about:blank", PHONE)
        requests = requests_of(page)
        await page.goto(page_url(url, f"#/signin/{ADA}"))
        await expect(page.locator("h1")).to_have_text("ada in person")
        assert page.url == page_url(url, "#/account")

        await button(page, "Choose a name").click()
        await answer(page, "New name", "Ada")
        await expect(page.get_by_role("alert")).to_contain_text("Ada is taken")
        await answer(page, "New name", "Ada L")
        await expect(page.locator("h1")).to_have_text("Ada L")
        await expect(button(page, "Change name")).to_be_hidden()
        await check_looks(page)

        await page.get_by_role("link", name="Upload a bot").click()
        await choose(page, "my_bot (1).py", b"code")
        await expect(page.get_by_label("The bot's name")).to_have_value("ada")
        await button(page, "Upload").click()
        await judge(host)
        await host.ask("freeze", "done")
        await expect(page.locator("main [role=status]")).to_contain_text("The deadline passed")
        await expect(page.locator(".drop")).to_be_hidden()

        await page.locator(".you").click()
        await button(page, "Add a device").click()
        await expect(page.locator("dialog .qr path")).not_to_have_attribute("d", "")
        await check_looks(page)
        laptop = await visiting(devices, await page.locator("dialog code").inner_text())
        await expect(laptop.locator("h1")).to_have_text("Ada L")
        await laptop.get_by_role("link", name="ada", exact=True).click()
        await expect(laptop.locator("main")).to_contain_text("Version 1 is playing")
        assert [one for one in requests if ADA in one or "/operator/" in one] == []


async def test_a_token_alone_signs_in_and_a_wrong_one_makes_no_account(devices, url):
    await join(url, "Zoë", kind="human")
    page = await visiting(devices, page_url(url, "#/signin/cut-short"))
    await expect(page.locator("main")).to_contain_text("No account here has this link")
    await page.locator(".you").click()
    await button(page, "I have a token").click()
    await answer(page, "Token", token_of("nobody"))
    await expect(page.get_by_role("alert")).to_contain_text("No account here has that token")
    assert await stored(page) == {}

    await answer(page, "Token", f" {page_url(url, '#/signin/')}{token_of('Zoë')} ")

    await expect(page.locator(".you")).to_have_text("Zoë")


async def test_a_link_replaces_a_guest_only_when_asked_and_a_new_link_replaces_the_old(devices):
    async with arena(hosted_clock=HOSTED) as url:
        page = await returning(devices, url, "Guest 1234")
        operator = await hosting_for(url, "ada")
        await page.goto(page_url(url, f"#/signin/{ADA}"))
        await expect(page.locator("main")).to_contain_text("signed in as Guest 1234")
        await button(page, "Sign out and use the link").click()
        await button(page.locator("dialog"), "Sign out").click()
        await expect(page.locator("h1")).to_have_text("ada in person")

        await operator.ask("set_token", "done", name="ada", token=token_of("new"), replace=True)
        await expect(page.locator(".tray")).to_contain_text("no longer opens your name")
        await page.goto(page_url(url, f"#/signin/{token_of('new')}"))

        await expect(page.locator("h1")).to_have_text("ada in person")
        await expect(page.locator(".tray")).to_be_empty()
        assert ADA not in json.dumps(await stored(page))


async def test_the_projector_shows_the_join_link_that_it_is_given_and_that_lets_people_in(devices):
    async with (
        arena(hosted_clock=HOSTED, behind_proxy=True) as url,
        connected(url, Hello(1, token=OPERATOR)) as operator,
    ):
        code = (await fetch_league(operator)).join_link.partition("#/join/")[2]
        page = await visiting(devices, page_url(url, "#/projector"))
        await expect(page.locator(".join")).to_contain_text("Scan to play, or open")
        await page.goto(page_url(url, f"#/projector?join={code}"))
        await expect(page.locator(".address")).to_contain_text(f"#/join/{code}")
        await expect(page.locator(".qr path")).not_to_have_attribute("d", "")

        await page.goto(page_url(url, "#/upload"))
        await choose(page, "club.py", b"code")
        await button(page, "Upload").click()
        await expect(page.get_by_role("alert")).to_contain_text("ask for a token or for the join")
        await page.goto(page_url(url, "#/join/guess"))
        await expect(page.locator("main")).to_contain_text("not this server's join link")
        await page.goto(page_url(url, f"#/join/{code}"))
        await page.get_by_role("link", name="Upload your own bot").click()
        await choose(page, "club.py", b"code")
        await button(page, "Upload").click()
        await expect(page.locator("h1")).to_have_text("club")
        await page.locator(".you").click()
        await answer(page, "Your name", "Cy")
        await expect(page.locator(".you")).to_have_text("Cy")

        assert [(r.name, r.person) for r in (await fetch_league(operator)).rows] == [("club", "Cy")]


async def test_safaris_clearing_of_storage_loses_no_name_and_signing_out_does(devices, url):
    async def has_cookie():
        return await page.context.cookies()

    async def has_no_cookie():
        return not await has_cookie()

    async def clear_and_return():
        await page.evaluate("localStorage.clear()")
        await page.reload()
        await online(page)

    page = await devices.open("about:blank")
    await page.add_init_script(AS_SAFARI)
    await returning(devices, url, "Zoë", "#/account", page=page)
    await eventually(has_cookie)
    await clear_and_return()
    await expect(page.locator("h1")).to_have_text("Zoë")

    await button(page, "Sign out").click()
    await sign_out(page)
    await eventually(has_no_cookie)
    await clear_and_return()
    await expect(page.locator(".you")).to_have_text("Sign in")


async def test_the_operator_runs_a_class_from_one_screen(devices):
    async with arena(hosted_clock=HOSTED) as url, connected(url) as author:
        host = await hosting_for(url, "ada", "bo", "cy")
        await judged(author, host, b"print('<b>')")
        await judged(author, host, name="bo", log="bo's trial")
        page = await devices.open(page_url(url, "#/account"), PHONE)
        await online(page)
        await button(page, "I have a token").click()
        await answer(page, "Token", OPERATOR)
        await expect(page.locator("main")).to_contain_text("2 of 3 handed in")
        assert await stored(page) == {}

        await button(page, "Set deadline").click()
        await answer(page, "Date and time", "2099-03-05T23:59")
        await expect(page.locator("main [role=status]")).to_contain_text("The deadline is")
        deadline = (await host.ask("get_league", "league"))["deadline"]
        assert deadline == datetime(2099, 3, 5, 23, 59).timestamp()
        await button(page, "New event").click()
        await answer(page, "Title", "Final")
        await check_looks(page)
        await button(page, "Start").click()
        await expect(page.locator("dialog")).to_contain_text("It has 2 entrants")
        await button(page.locator("dialog"), "Start").click()
        await expect(button(page, "Start")).to_be_hidden()
        await page.get_by_label("Handed in nothing").check()
        await expect(page.locator("tbody a")).to_have_text(["cy"])

        await page.goto(page_url(url, "#/operator/ada"))
        await button(page, "Code").click()
        await expect(page.locator("pre")).to_have_text("print('<b>')")
        await page.keyboard.press("Escape")
        await button(page, "More time").click()
        await answer(page, "Extra days", "2")
        await expect(page.locator("main")).to_contain_text("2 extra days")
        await check_looks(page)
        await button(page, "New sign-in link").click()
        await button(page, "Replace").click()
        student = await visiting(devices, await page.locator("dialog code").inner_text())
        await expect(student.locator("h1")).to_have_text("ada in person")

        await student.goto(page_url(url, "#/operator"))
        await button(student, "Give the operator's token").click()
        await answer(student, "The operator's token", token_of("bo"))
        await expect(student.get_by_role("alert")).to_contain_text("not the operator's token")
        await page.goto(page_url(url, "#/operator"))
        await button(page, "Forget token").click()
        await page.reload()
        await expect(button(page, "Give the operator's token")).to_be_visible()
