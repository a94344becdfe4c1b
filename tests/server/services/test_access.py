import asyncio

import pytest
from websockets.exceptions import InvalidStatus

from dropfour_protocol.messages import Hello
from dropfour_server.services.account_changes import AccountChanges
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.entrance import Entrance
from dropfour_server.store import players
from dropfour_server.store.database import open_database
from tests.wire import OPERATOR, dial, join, knock, server_here, token_of


@pytest.fixture
async def url():
    async with server_here(house_names={"minimax"}, origins=["https://class.example/"]) as url:
        yield url


@pytest.mark.parametrize(
    ("name", "hello", "code"),
    [
        ("ZOË", {}, "bad_token"),
        ("Zoë", {"kind": "human", "token": token_of("other")}, "bad_token"),
        ("new", {"token": "short"}, "bad_token"),
        ("new", {"token": None}, "bad_token"),
        ("ＭiniMax", {}, "bad_token"),
        ("[/x]bob", {}, "bad_name"),
        ("", {}, "bad_name"),
        ("new", {"protocol": 2}, "unsupported_protocol"),
    ],
)
async def test_a_bad_hello_is_fatal_and_leaves_the_owner_alone(url, name, hello, code):
    owner = await join(url, "Zoë")

    client, answer = await knock(url, name, **hello)

    assert (answer["code"], answer["fatal"]) == (code, True)
    await client.socket.wait_closed()
    assert (await owner.ask("get_standings", "standings"))["total"] == 1


async def test_a_name_keeps_its_first_spelling_and_a_second_login_replaces_the_first(url):
    first = await join(url, "Zoë")

    _, welcome = await knock(url, "zoe\u0308", token=token_of("Zoë"))

    assert welcome["name"] == "Zoë"
    assert (await first.next())["code"] == "replaced"
    await first.socket.wait_closed()


async def test_of_many_who_claim_a_name_at_once_one_gets_it(url):
    claims = [knock(url, "prize", token=token_of(number)) for number in range(8)]

    answers = [answer.get("code") for _, answer in await asyncio.gather(*claims)]

    assert (answers.count(None), answers.count("bad_token")) == (1, 7)


async def test_a_change_of_token_is_whole_even_if_its_asker_is_cancelled():
    with open_database(":temporary:") as database:
        accounts = Accounts(database, operator_token=OPERATOR, house_names=set())
        changes = AccountChanges(accounts)
        await changes.issue("a", token_of("old"), "bot")
        reset = asyncio.create_task(changes.reset_token("a", token_of("new")))
        await asyncio.sleep(0)
        reset.cancel()
        await changes.set_registration(True)

        assert await Entrance(accounts).admit(Hello(1, "a", token_of("new"), "bot"), None)
        assert await database.read(players.load_registrations) == [accounts.named("a")]


async def test_the_operators_token_opens_a_house_name(url):
    _, welcome = await knock(url, "minimax", token=OPERATOR)

    assert welcome["name"] == "minimax"


@pytest.mark.parametrize(
    ("request_type", "fields"),
    [
        ("schedule", {"game": "g", "players": ["a", "b"]}),
        ("set_registration", {"open": False}),
        ("set_token", {"name": "a", "token": "x" * 20, "replace": True}),
        ("ban", {"name": "a"}),
        ("backup", {}),
    ],
)
async def test_only_the_operator_administers(url, request_type, fields):
    for client in (await join(url, "a"), await join(url, token="not-the-operators-token")):
        assert (await client.ask(request_type, "error", **fields))["code"] == "not_operator"


@pytest.mark.parametrize(
    "origin", ["https://evil.example", "null", "http://127.0.0.1:1", "http://["]
)
async def test_a_page_from_another_origin_is_refused(url, origin):
    with pytest.raises(InvalidStatus, match="403"):
        await dial(url, origin=origin)


async def test_a_listed_origin_and_the_servers_own_address_are_let_in(url):
    for origin in ("https://class.example", url.replace("ws:", "http:")):
        client = await dial(url, origin=origin)
        assert (await client.ask("hello", "welcome", protocol=1))["name"] is None


async def test_tokens_reach_neither_the_database_nor_the_log(tmp_path, caplog):
    caplog.set_level("INFO", "dropfour_server")
    async with server_here(tmp_path / "arena.db") as url:
        await join(url, "someone")
        await knock(url, "someone", token="a-wrong-token-altogether")

    written = (tmp_path / "arena.db").read_bytes() + caplog.text.encode()
    assert "someone" in caplog.text
    for token in (token_of("someone"), "a-wrong-token-altogether", OPERATOR):
        assert token.encode() not in written
