import asyncio

import pytest

from dropfour_client.local.identity import (
    addresses_knowing,
    carry_token,
    names_at,
    save_token,
    saved_token,
)
from tests.support import dropfour
from tests.wire import join, server_here, token_of

OLD = "ws://10.0.0.5:7604"


@pytest.mark.parametrize(
    ("url", "shown"),
    [(OLD, "10.0.0.5:7604"), ("wss://a-b.example", "ws://a-b.example"), ("ws://h:80/x", "h:80/x")],
)
def test_a_tokens_file_tells_its_name_and_its_address(url, shown):
    for name in ("Zoë", "ada-minimax"):
        save_token(url, name, token_of(name))

    assert names_at(url) == ["ada-minimax", "zoë"]
    assert addresses_knowing("ZOË", "ws://elsewhere:1") == [shown]
    assert addresses_knowing("minimax", "ws://elsewhere:1") == addresses_knowing("Zoë", url) == []


async def test_a_token_follows_a_moved_server_only_when_its_owner_says(home):
    save_token(OLD, "ada", token_of("ada"))
    async with server_here() as url:
        await join(url, "ada")
        refused = await asyncio.to_thread(dropfour, "bot", "dumb", "--name=ada", "--server", url)
    stranger = saved_token(url, "ada")
    cure = refused.stderr.split("`")[1].split()

    assert cure == ["dropfour", "token", "--server", url, "--moved-from", "10.0.0.5:7604"]
    assert dropfour(*cure[1:]).returncode == 0
    assert saved_token(url, "ada") == saved_token(OLD, "ada") == token_of("ada")
    assert [path.read_text().strip() for path in home.glob("tokens/*.replaced")] == [stranger]


def test_no_token_is_lost_when_two_are_carried_to_one_address(home):
    for port in (1, 2, 3):
        save_token(f"ws://arena:{port}", "ada", token_of(port))

    carry_token("ada", "ws://arena:2", "ws://arena:1")
    carry_token("ada", "ws://arena:3", "ws://arena:1")

    (replaced,) = home.glob("tokens/*.replaced")
    assert replaced.read_text().split() == [token_of(1), token_of(2)]
