"""What is open is kept and shown, no key is lost, and every command has a name."""

from dropfour_client.tui.app import DropfourApp
from dropfour_client.tui.screens.base import BaseScreen
from dropfour_protocol import messages as wire
from dropfour_server.arena.games import active_games
from tests.client.tui.driving import (
    finished_game,
    in_game,
    in_lobby,
    play_out,
    rival,
    start_game,
)
from tests.faults.rig import Link
from tests.support import eventually
from tests.wire import server_here


async def test_a_resignation_waits_for_the_connection_and_a_rematch_keeps_the_clock(server):
    async with (
        Link(int(server.url.rpartition(":")[2])) as link,
        in_game(link.url, rival_url=server.url, bank_ms=180_000) as (user, other),
    ):
        await play_out(user, other, "44")
        await user.sees("[O]")
        link.fall_silent()
        await user.drops(5)
        link.refusing = True
        link.cut()
        await user.sees("Reconnecting…")
        await user.press("escape", "y")
        await user.sees("Your move and resignation")
        link.refusing = False

        end = await other.hears(wire.End)
        assert (end.moves, end.reason) == ((3, 3, 4), "resigned")
        await user.sees("Rematch")
        await user.press("r", "r")
        assert (await other.hears(wire.Offer)).bank_ms == 180_000


async def test_an_invitation_outlasts_a_cancelled_search_until_it_is_withdrawn(server):
    async with in_lobby(server.url) as user:
        link = user.screen.link
        await user.press("f")
        await user.sees("/#/invite/")
        code = (await eventually(lambda: link.pending.invitation)).code
        await user.press("escape", "h")
        await user.sees("Looking for a person")
        await user.press("escape")
        await user.sees("Your invitation is open.")

        await user.press("f")
        await user.sees(code)
        await user.press("x")
        await eventually(lambda: "Your invitation" not in user.text and not link.pending.invitation)


async def test_an_untimed_game_is_paused_and_resumed(monkeypatch):
    monkeypatch.setattr(active_games, "UNTIMED_ABSENCE_MS", 1)
    async with (
        server_here() as url,
        Link(int(url.rpartition(":")[2])) as link,
        in_lobby(link.url) as user,
        rival(url, "bot") as bot,
    ):
        await start_game(user, bot)
        await play_out(user, bot, "43")
        await user.sees("[O]")
        link.refusing = True
        link.cut()
        await bot.hears(wire.End)
        link.refusing = False
        await user.sees("Paused", "Resume")
        await user.press("escape")
        await user.sees(f"Your game with {bot.name} is paused.")

        await user.press("r")
        await user.sees("Your move", " 1. 4  3")


async def test_the_clock_is_in_two_parts_and_a_challenge_shows_and_rings_in_a_game(server):
    async with in_game(server.url) as (user, other), rival(server.url) as third:
        await user.sees("s to begin", "+5:00 reserve")
        assert user.screen.query("Digits").last().value == "0:30"
        third.send(wire.Challenge(user.name))
        await user.sees(f"{third.name} challenges you")

        rings = []
        user.app.bell = lambda: rings.append("bell")
        user.screen.game.position.first_disc_ms = 5000
        await eventually(lambda: rings)
        other.send(wire.Resign(user.screen.game.id))
        await user.sees("You win", "Accept")
        assert len(rings) == 2


async def test_the_lobby_says_who_won_and_a_players_page_stays_current(server):
    async with (
        in_lobby(server.url) as user,
        rival(server.url) as one,
        rival(server.url, "bot") as two,
    ):
        await user.finds(one.name)
        await user.press("enter")
        await user.sees("page 1")

        await finished_game(one, two, "1212121")

        await user.sees("won", "four in a row")
        await user.press("escape")
        await user.sees("1st won")


async def test_the_palette_lists_what_the_screen_can_do_and_does_it(server):
    async with in_lobby(server.url) as user:
        await user.sees("^p More")
        await user.press("ctrl+p")
        await user.sees("Quick play", "Humans only")
        await user.press(*"friend")
        await user.sees("Invite a friend")
        await eventually(lambda: "Humans only    " not in user.text)
        await user.press("enter")

        await user.sees("/#/invite/")


def test_no_screen_gives_another_meaning_to_a_key_that_works_anywhere():
    def family(kind):
        return [kind, *(one for child in kind.__subclasses__() for one in family(child))]

    anywhere = {binding.key for binding in DropfourApp.BINDINGS}
    for screen in family(BaseScreen):
        keys = {key for one in vars(screen).get("BINDINGS", ()) for key in one.key.split(",")}
        assert not keys & anywhere, screen
