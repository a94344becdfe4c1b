"""Accounts and the league's deadline, over the wire."""

import asyncio
import time
from urllib.request import Request, urlopen

from dropfour_client.local.handed_in import export, fetch_league, with_time_left
from dropfour_client.local.uploading import upload
from dropfour_protocol import messages as wire
from dropfour_protocol import uploads
from dropfour_protocol.accounts import (
    AccountState,
    Freeze,
    GetAccount,
    SetAccount,
    TakeName,
    UseJoinCode,
)
from dropfour_protocol.connection import connected
from dropfour_server.services.deadline import Deadline
from dropfour_server.store.database import open_database
from tests.league import ADA, judged, league, refusal
from tests.wire import OPERATOR, join, knock, server_here, token_of

AS_OPERATOR = wire.Hello(1, token=OPERATOR)


async def test_an_issued_token_alone_signs_in_and_has_one_person_and_one_bot():
    async with league() as (url, author, _), connected(url, AS_OPERATOR) as operator:
        await operator.ask(wire.SetToken("ada", ADA), wire.Done)
        await operator.ask(wire.SetRegistration(open=False), wire.Done)
        for name in (None, "ada"):
            assert (await knock(url, name, token=ADA, kind="human"))[1]["name"] == "ada in person"
        assert (await knock(url, "adda", token=ADA, kind="human"))[1]["code"] == "bad_name"
        assert (await knock(url, token=token_of("x"), kind="human"))[1]["code"] == "bad_token"
        assert await refusal(upload(author, "second", ADA, "b.py", b"x")) == "bad_name"
        await operator.ask(SetAccount("ada", most_bots=2), wire.Done)
        assert await upload(author, "second", ADA, "b.py", b"x") == 1

        async with connected(url, wire.Hello(1, None, ADA, "human")) as own:
            assert (await own.ask(TakeName(ADA, "Ada L"), AccountState)).person == "Ada L"
            assert await refusal(own.ask(TakeName(ADA, "Ada M"), AccountState)) == "not_allowed"
        await operator.ask(wire.SetToken("ada", token_of("new"), replace=True), wire.Done)
        assert (await knock(url, token=token_of("new"), kind="human"))[1]["name"] == "Ada L"
        assert (await knock(url, "second", token=ADA))[1]["code"] == "bad_token"


async def test_a_reachable_arena_takes_uploads_only_from_those_let_in():
    async with (
        league(behind_proxy=True) as (url, author, _),
        connected(url, AS_OPERATOR) as operator,
    ):
        assert await refusal(upload(author, "ada", ADA, "b.py", b"x")) == "not_let_in"
        assert await refusal(author.ask(UseJoinCode(ADA, "guess"), AccountState)) == "not_let_in"
        code = (await fetch_league(operator)).join_link.partition("#/join/")[2]
        assert (await author.ask(UseJoinCode(ADA, code), AccountState)).may_upload
        for number in range(5):
            await upload(author, f"bot{number}", ADA, "b.py", b"x")
        assert await refusal(upload(author, "bot5", ADA, "b.py", b"x")) == "limit"


async def test_a_join_link_does_no_harm_where_none_is_needed_and_the_operator_is_known():
    async with league() as (_, author, _):
        assert (await author.ask(UseJoinCode(ADA, "old"), AccountState)).may_upload
        assert await refusal(author.ask(GetAccount(ADA), AccountState)) == "bad_token"
        assert (await author.ask(GetAccount(OPERATOR), AccountState)).is_operator


async def test_what_was_in_play_at_the_deadline_is_handed_in(location, tmp_path):
    async with league(location) as (url, author, host), connected(url, AS_OPERATOR) as operator:
        await judged(author, host, b"first")
        between = time.time()
        await judged(author, host, b"second")
        await author.ask(uploads.Upload("ada", "bot.py", 4, 0, b"la", ADA), uploads.Received)
        await operator.ask(Freeze(between), wire.Done)
        for late in (
            uploads.Upload("ada", "bot.py", 4, 2, b"te", ADA),
            uploads.UseUpload("ada", 1, ADA),
            uploads.UseUpload("ada", None, ADA),
        ):
            assert await refusal(author.ask(late, uploads.Uploads)) == "frozen"
        await export(operator, (await fetch_league(operator)).rows, tmp_path / "out")
        assert (tmp_path / "out/ada/bot.py").read_bytes() == b"first"

        await operator.ask(SetAccount("ada", extra_days=1), wire.Done)
        await judged(author, host, b"third")
        rows = (await fetch_league(operator)).rows
        assert rows[0].handed_in == 3
        assert [with_time_left(rows, 0, now) for now in (86_399, 86_400)] == [["ada"], []]
        noted = await author.ask(uploads.SetNote("ada", 3, "deeper\n", ADA), uploads.Uploads)
        assert (noted.versions[0].note, noted.has_opponent) == ("deeper", False)


async def test_the_deadline_is_the_course_files_or_the_operators_whichever_changed_last():
    with open_database(":temporary:") as database:

        async def started(due):
            await (deadline := Deadline(database, due)).load()
            return deadline

        await (await started(100)).set(200)
        assert [(await started(due)).at for due in (100, None, 300, None)] == [200, 200, 300, 300]


async def test_an_account_has_one_place_in_an_event_and_its_own_games_are_unrated():
    async with server_here() as url, connected(url, AS_OPERATOR) as operator:
        await operator.ask(wire.SetToken("ada", ADA), wire.Done)
        await join(url, "ada")
        person = await join(url, "Ada L", token=ADA, kind="human")
        await operator.ask(wire.CreateEvent(wire.EventTerms("Cup", "swiss", 100)), wire.Event)
        event = await operator.ask(wire.JoinEvent(1, name="ada", token=ADA), wire.Event)
        assert event.rows[0].issued_to == "ada"
        assert (await person.ask("join_event", "error", event=1))["code"] == "event_closed"
        assert not (await person.ask("challenge", "start", opponent="ada"))["rated"]
        refused = await person.ask("take_name", "error", token=ADA, name="Other")
        assert refused["message"] == "finish your game first"


async def test_a_cookie_keeps_a_pages_sign_in(tmp_path):
    (tmp_path / "index.html").write_text("")
    async with server_here(web_folder=tmp_path) as url:

        def ask(order, **headers):
            address = f"{url.replace('ws:', 'http:')}/keep/sign-in"
            with urlopen(Request(address, headers={"Dropfour-Keep": order, **headers})) as answer:
                return answer.read(), answer.headers["Set-Cookie"]

        _, cookie = await asyncio.to_thread(ask, "set abc")
        kept = await asyncio.to_thread(ask, "get", Cookie=f"other=1; {cookie.partition(';')[0]}")
        assert kept == (b"abc", cookie) and "HttpOnly" in cookie
