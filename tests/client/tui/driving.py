"""A user at the terminal, and other players whose every move the test decides."""

import asyncio
import itertools
import re
from contextlib import asynccontextmanager
from functools import partial

from dropfour_client.tui.app import DropfourApp
from dropfour_client.tui.model.account import ServerAccess
from dropfour_client.tui.screens.base import HostScreen
from dropfour_client.tui.screens.game import open_games
from dropfour_client.tui.screens.login import LoginScreen
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import connected
from tests.support import PATIENCE, eventually

TOKEN = "a-token-for-the-tests"
_numbers = itertools.count(1)


def fresh(name):
    return f"{name}{next(_numbers)}"


class User:
    def __init__(self, pilot, name):
        self.pilot, self.app, self.name = pilot, pilot.app, name
        self._redrawn = asyncio.Event()
        self.app.post_display_hook = self._redrawn.set

    @property
    def screen(self):
        return self.app.screen

    @property
    def text(self):
        """What the front screen shows."""
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())

    async def press(self, *keys):
        """Like Pilot's, without its wait for an idle processor, which is slow on a busy one."""
        for key in keys:
            self.app.simulate_key(key)
            await self.pilot.pause(0)
            await self.pilot.pause(0)

    async def sees(self, *texts):
        """Reading the screen is slow, so it is read again only once it has been redrawn."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not all(map(self.text.__contains__, texts)):
                    self._redrawn.clear()
                    await self._redrawn.wait()
        except TimeoutError:
            raise AssertionError(f"{texts} never appeared in:\n{self.text}") from None

    async def drops(self, column):
        """Wait for the turn, then press a column's key."""
        await eventually(lambda: self.screen.link.can_play(self.screen.game))
        await self.press(str(column))

    async def finds(self, name):
        await eventually(lambda: name in self.screen.link.standings)
        await self.press("slash")
        self.screen.query_one("#finder").value = name
        await self.press("enter")
        await eventually(lambda: self.screen.query_one("#standings").has_focus)
        await eventually(lambda: self.screen.query_one("#standings").current.name == name)

    def board(self):
        """The label on every disc as it is drawn, top row first; `.` for an empty slot."""
        region = self.screen.board_view.region
        lines = [line[region.x : region.right] for line in self.text.splitlines()]
        numbers = next(y for y, line in enumerate(lines) if re.match(r" *▐\D*1\D+2", line))
        centres = [lines[numbers].index(digit) for digit in "1234567"]
        height = (centres[1] - centres[0]) // 2
        rows = [lines[numbers - height * n + (height - 1) // 2] for n in range(6, 0, -1)]
        return [" ".join(row[x - 1 : x + 2].strip() or "." for x in centres) for row in rows]


@asynccontextmanager
async def opened(screen, *, name="", size=(80, 24)):
    async with DropfourApp(screen).run_test(size=size, notifications=True) as pilot:
        yield User(pilot, name)


@asynccontextmanager
async def in_lobby(url, *, name=None, size=(80, 24), **arena):
    name = name or fresh("ada")
    async with opened(LoginScreen(ServerAccess(url, **arena), name), name=name, size=size) as user:
        await user.sees("Quick play", "online")
        yield user


class Rival:
    def __init__(self, connection):
        self.connection, self.name, self.send = connection, connection.welcome.name, connection.send

    async def hears(self, kind):
        async with asyncio.timeout(PATIENCE):
            return await anext(heard async for heard in self.connection if isinstance(heard, kind))

    async def drops(self, column):
        turn = await self.hears(wire.Turn)
        self.send(wire.Move(turn.game, len(turn.moves), column - 1))


@asynccontextmanager
async def rival(url, kind="human", *, name=None, token=None):
    name = name or fresh("bob")
    token = token or f"{TOKEN}-{name}"  # An account of its own: games within one are not rated.
    async with connected(url, wire.Hello(1, name, token, kind)) as connection:
        yield Rival(connection)


async def start_game(user, other, **terms):
    """The user moves first, against a person."""
    other.send(wire.Challenge(user.name, seat=1, **terms))
    await user.sees("challenges you")
    await user.press("a")
    await user.sees("Your move")


@asynccontextmanager
async def in_game_from_lobby(url, **terms):
    async with in_lobby(url) as user, rival(url) as other:
        await start_game(user, other, **terms)
        yield user, other


class _NoLobby(HostScreen):
    def __init__(self, link):
        super().__init__()
        self._link = link

    async def on_mount(self):
        self._link.listeners.append(partial(open_games, self, self._link))
        await self.host(self._link.run())


@asynccontextmanager
async def in_game(url, *, size=(80, 24), rival_url=None, **terms):
    """With a blank screen below it, since the way through the lobby takes longer than a game."""
    link = await ServerAccess(url).link(name := fresh("ada"))
    async with (
        opened(_NoLobby(link), name=name, size=size) as user,
        rival(rival_url or url) as other,
    ):
        await eventually(lambda: link.online)
        link.follow_arena()
        other.send(wire.Challenge(name, seat=1, **terms))
        await eventually(lambda: link.offers)
        link.answer(other.name, accept=True)
        await user.sees("Your move")
        yield user, other


async def play_out(first, second, moves):
    for player, column in zip(itertools.cycle((first, second)), moves):
        await player.drops(int(column))


async def finished_game(first, second, moves):
    """A rated game between two rivals, of whom `second` is a bot."""
    first.send(wire.Challenge(second.name, seat=0))
    await play_out(first, second, moves)
    await first.hears(wire.End)
