"""Puzzle progress, kept with a person's account."""

from tests.wire import OPERATOR, join, server_here, token_of


async def kept(client):
    return (await client.ask("get_progress", "progress"))["progress"]


async def test_it_is_a_persons_own_and_follows_a_new_name_until_they_are_removed(tmp_path):
    async with server_here(tmp_path / "arena.db") as url:
        ada, operator = await join(url, "ada", kind="human"), await join(url, token=OPERATOR)
        await ada.send("keep_progress", progress="a secret \0 é")
        assert await kept(ada) == "a secret \0 é"
        assert await kept(await join(url, "bob", kind="human")) == ""
        for other in (operator, await join(url, "bot")):
            assert (await other.ask("get_progress", "error"))["code"] == "not_allowed"

        await operator.ask("rename", "done", name="ada", to="eve")
        eve = await join(url, "eve", kind="human", token=token_of("ada"))
        assert await kept(eve) == "a secret \0 é"
        await operator.ask("remove", "done", name="eve")

    assert not any(b"a secret" in path.read_bytes() for path in tmp_path.glob("arena.db*"))
