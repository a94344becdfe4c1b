"""Starts a private server and an opponent, and keeps them for as long as their games go on."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Label, LoadingIndicator

from dropfour_bots.spec import Spec
from dropfour_client.display.words import one_line
from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.model.private import Clock, private_game
from dropfour_client.tui.screens.base import HostScreen, TooSmall
from dropfour_client.tui.screens.game import open_games
from dropfour_client.tui.widgets.bars import LOGO
from dropfour_client.tui.widgets.keys import Keys
from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.rules import STANDARD, Rules


class PrivateScreen(HostScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "go_back", "Cancel")]

    def __init__(
        self,
        opponent: Spec | None,
        *,
        name: str,
        clock: Clock | None = None,
        rules: Rules = STANDARD,
        start: wire.Challenge | None = None,
    ) -> None:
        super().__init__()
        self._opponent, self._player, self._clock = opponent, name, clock
        self._rules, self._first_game = rules, start

    def compose(self) -> ComposeResult:
        with Vertical(classes="card"):
            yield Label(LOGO, classes="logo")
            title = f"Starting {self._opponent}" if self._opponent else "Setting up the board"
            yield Label(Content(one_line(title)), classes="title")
            if self._opponent and self._opponent.is_built_in and not self._opponent.is_instant:
                yield Label("A bot's first start compiles it.", classes="note")
            yield LoadingIndicator()
        yield Keys()
        yield TooSmall()

    async def on_mount(self) -> None:
        await self.host(self._play())

    async def _play(self) -> None:
        try:
            async with private_game(
                self._opponent,
                name=self._player,
                clock=self._clock,
                rules=self._rules,
                start=self._first_game,
            ) as link:
                link.listeners.append(partial(self._hear, link))
                await link.run()
        except DropfourError as error:
            self.call_later(self.action_go_back, error)

    def _hear(self, link: Link, event: Event) -> None:
        if isinstance(event, wire.Error) and self.is_active:
            raise DropfourError(one_line(event.message))
        open_games(self, link, event, then=self.action_go_back)
