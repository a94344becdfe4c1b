"""The application: themes, settings, and the keys that work on every screen."""

import asyncio
from typing import Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.screen import Screen

from dropfour_client.tui.commands import KeyCommands
from dropfour_client.tui.model.account import load_preferences, remember
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_client.tui.screens.base import TIGHTEST, LinkedScreen
from dropfour_client.tui.screens.dialogs import Confirm
from dropfour_client.tui.screens.game import GameScreen
from dropfour_client.tui.screens.help import HelpScreen
from dropfour_client.tui.screens.play_on import PlayOn
from dropfour_client.tui.terminal import terminal
from dropfour_client.tui.themes import DARK, LIGHT
from dropfour_protocol import DropfourError, Rules


class DropfourApp(App[DropfourError]):
    """A screen ends the program with a failure by passing it to `exit`."""

    TITLE = "Dropfour"
    CSS_PATH = "dropfour.tcss"
    COMMANDS = {KeyCommands}  # noqa: RUF012
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [  # noqa: RUF012
        (0, "-too-narrow"),
        (TIGHTEST.width, "-narrow"),
        (120, "-wide"),
    ]
    VERTICAL_BREAKPOINTS = [(0, "-too-short"), (TIGHTEST.height, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "Help"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
        Binding("ctrl+p", "command_palette", "More", show=False, priority=True),
        Binding("l", "switch_theme", "Light or dark theme", show=False),
        Binding("m", "switch_animation", "Animation on or off", show=False),
        Binding("b", "switch_bell", "Bell on or off", show=False),
    ]

    def __init__(self, first_screen: Screen[None]) -> None:
        super().__init__()
        self._first_screen = first_screen
        settings = load_preferences()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = (DARK if settings.dark else LIGHT).name
        if not settings.animation:
            self.animation_level = "none"

    async def show(self) -> None:
        """Run until the user quits. If cancelled, leave games and the terminal in good order."""
        with terminal():
            running = asyncio.create_task(self.run_async())
            try:
                failure = await asyncio.shield(running)
            except asyncio.CancelledError:
                self.exit()
                await running
                raise
        if failure:
            raise failure
        if self.return_code:
            raise DropfourError("the client stopped on the fault above; please report it")

    def on_mount(self) -> None:
        self.push_screen(self._first_screen)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """A key may arrive between a screen's opening and its having any widgets."""
        return self.screen.is_mounted and await super().run_action(*arguments, **options)

    async def action_quit(self) -> None:
        games = (screen.game for screen in self.screen_stack if isinstance(screen, GameScreen))
        playing = [game for game in games if game.is_ours_to_finish]
        if not playing or self.screen.id == "quitting":
            self.exit()
        elif all(game.may_abort for game in playing):
            question = "Quit? This game will have no result."
            self.push_screen(Confirm(question, "Abort and quit", self.exit, id="quitting"))
        else:
            question = "Quit? That resigns this game."
            self.push_screen(Confirm(question, "Resign and quit", self.exit, id="quitting"))

    def on_analysis_screen_play_on(self, wish: AnalysisScreen.PlayOn) -> None:
        self.push_screen(PlayOn(wish.link, wish.board, wish.seat, wish.opponent))

    def action_command_palette(self) -> None:
        """Not over a dialog, which shows all of its keys."""
        if not self.screen.is_modal:
            self.push_screen(CommandPalette(placeholder="Type a command, or choose one"))

    def action_help(self) -> None:
        links = [screen.link for screen in self.screen_stack if isinstance(screen, LinkedScreen)]
        self.push_screen(HelpScreen(links[-1].rules if links else Rules()))

    def action_switch_theme(self) -> None:
        dark = not self.current_theme.dark
        self.theme = (DARK if dark else LIGHT).name
        remember(dark=dark)

    def action_switch_animation(self) -> None:
        animation = self.animation_level == "none"
        self.animation_level = "full" if animation else "none"
        remember(animation=animation)
        self.notify(f"Animation is {'on' if animation else 'off'}.", timeout=2)

    def action_switch_bell(self) -> None:
        remember(bell=(bell := not load_preferences().bell))
        self.notify(f"The bell is {'on' if bell else 'off'}.", timeout=2)
