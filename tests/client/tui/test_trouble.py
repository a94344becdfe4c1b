from urllib.parse import urlsplit

import pytest

from dropfour_client.local.identity import save_token, saved_token
from dropfour_client.local.processes import server_process
from dropfour_client.tui.model.account import Preferences, ServerAccess, load_preferences
from dropfour_client.tui.screens.login import LoginScreen
from dropfour_protocol import messages as wire
from tests.client.tui.driving import (
    TOKEN,
    fresh,
    in_game,
    in_game_from_lobby,
    in_lobby,
    opened,
    play_out,
    rival,
)
from tests.support import eventually


async def submit(user, field, text):
    user.screen.query_one(field).value = text
    await user.press("enter")


async def test_a_bad_or_taken_name_is_explained_and_another_may_be_typed(server):
    async with (
        rival(server.url) as owner,
        opened(LoginScreen(ServerAccess(server.url), owner.name)) as user,
    ):
        await user.sees(f"The name {owner.name} is taken.")
        await submit(user, "#name", "[/x]")
        await user.sees("a name cannot hold '['")
        await submit(user, "#name", name := fresh("Zoë "))
        await user.sees("Lobby", name)
        assert load_preferences().name == name

        await user.press("n")
        await user.sees("What shall the ladder call you?")
        await submit(user, "#name", name := fresh("Chloé "))
        await user.sees("Lobby", name)


async def test_a_closed_server_asks_for_a_token_and_only_an_accepted_one_is_kept(server):
    name, token = fresh("student"), fresh("a-students-own-token")
    async with server.as_operator() as operator:
        await operator.ask(wire.SetRegistration(open=False), wire.Done)
        try:
            async with opened(LoginScreen(ServerAccess(server.url), name)) as user:
                await user.sees("closed to new names", "Token")
                before = saved_token(server.url, name)
                await operator.ask(wire.SetToken(name, token, "human"), wire.Done)
                await submit(user, "#token", "not-the-right-token")
                await user.sees("did not accept that token")
                assert saved_token(server.url, name) == before

                await submit(user, "#token", server.operator_token)
                await user.sees("is the operator's token")

                user.app.screen.query_one("#name").value = "mistyped"
                await submit(user, "#token", f" {token} ")
                await user.sees("Lobby")
                assert saved_token(server.url, name) == token

            async with in_lobby(server.url, operator_token=server.operator_token) as owner:
                assert "local arena" in owner.text
        finally:
            await operator.ask(wire.SetRegistration(open=True), wire.Done)


async def test_the_local_arena_knows_its_user_on_another_port(server):
    async with rival(server.url, token=TOKEN) as earlier:
        save_token(wire.DEFAULT_URL, earlier.name, TOKEN)
    async with in_lobby(server.url, name=earlier.name, operator_token=server.operator_token):
        assert saved_token(server.url, earlier.name) == TOKEN


async def test_a_second_login_is_explained_and_the_game_can_be_taken_back(server):
    async with in_game_from_lobby(server.url) as (user, other):
        await play_out(user, other, "45")
        await user.sees("[O]")
        async with rival(server.url, name=user.name, token=saved_token(server.url, user.name)):
            await user.sees("has logged in elsewhere")

        await user.press("enter")
        await user.sees("Your move", " 1. 4  5")


async def test_a_game_carries_on_after_the_server_restarts(tmp_path):
    database = f"--db={tmp_path / 'arena.db'}"
    async with (
        server_process("--port=0", database, operator_token=TOKEN * 2) as first,
        in_game(first.url) as (user, other),
    ):
        await play_out(user, other, "45")
        await user.sees("[O]")
        await first.command.stop()
        await user.sees("Connection lost. Reconnecting…")
        await user.press("1")

        port = f"--port={urlsplit(first.url).port}"
        async with (
            server_process(port, database, operator_token=TOKEN * 2) as second,
            rival(second.url, name=other.name) as other,
        ):
            await user.drops(4)
            assert (await other.hears(wire.Turn)).moves == (3, 4, 3)
            await eventually(lambda: "Reconnecting" not in user.text)


async def test_a_tiny_window_is_explained_until_it_grows(server):
    async with in_game(server.url) as (user, _):
        await user.pilot.resize_terminal(60, 10)
        await user.sees("too small (60×10)", "68×20")
        await user.pilot.resize_terminal(3, 2)
        await user.pilot.resize_terminal(80, 24)
        await user.sees("Your move")


@pytest.mark.parametrize("data", [b"", b"{", b"[1]", b'{"name": 7}', b"\0\xff"])
def test_damaged_settings_give_the_defaults(home, data):
    (home / "play.json").write_bytes(data)

    assert load_preferences() == Preferences()
