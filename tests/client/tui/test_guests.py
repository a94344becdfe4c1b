"""Watching with no name, invitations, and an opponent who has gone."""

import re

from textual.events import Paste

from dropfour_client.local.identity import saved_token
from dropfour_client.tui.model.account import ServerAccess
from dropfour_client.tui.screens.login import LoginScreen
from dropfour_protocol import messages as wire
from tests.client.tui.driving import in_lobby, opened, play_out, rival, start_game
from tests.support import eventually


async def test_watching_needs_no_name_and_leaves_none(server, home):
    async with opened(LoginScreen(ServerAccess(server.url), watch=True)) as user:
        await user.sees("Quick play", "online")
        await user.press("p")
        await eventually(lambda: "only watching" in str(list(user.app._notifications)))
        await user.press("n")
        await user.sees("What shall the ladder call you?", "Just watch")

    assert not (home / "tokens").exists()


async def test_a_friend_follows_the_link(server):
    async with in_lobby(server.url) as user, rival(server.url) as friend:
        await user.press("k")
        await user.sees(saved_token(server.url, user.name))
        await user.press("escape", "f")
        await user.sees("/#/invite/")

        friend.send(wire.AcceptInvitation(re.search(r"#/invite/(\w+)", user.text)[1]))

        await user.sees("Rated game", friend.name)


async def test_a_pasted_invitation_is_accepted(server):
    async with in_lobby(server.url) as user, rival(server.url) as host:
        invitation = await host.connection.ask(wire.Invite(seat=1), wire.Invitation)

        user.screen.post_message(Paste(f"Play me! http://arena.example/#/invite/{invitation.code}"))

        await user.sees("Your move", host.name)


async def test_an_opponent_who_has_gone_is_shown_with_their_time(server):
    async with in_lobby(server.url) as user:
        async with rival(server.url) as other:
            await start_game(user, other, move_ms=119_900)
            await play_out(user, other, "44")
            await user.sees("[O]")

        await user.sees("away, 2:00 left")
