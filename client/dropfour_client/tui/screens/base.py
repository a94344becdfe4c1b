"""What screens have in common."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.model.wording import sentence
from dropfour_client.tui.widgets.bars import OfferBar, TopBar
from dropfour_client.tui.widgets.keys import Keys
from dropfour_protocol import DropfourError

TIGHTEST = Size(68, 20)


@dataclass
class Heard(Message, bubble=False):
    """The link has taken in this event."""

    event: Event


class TooSmall(Widget):
    """The stylesheet shows it in place of a screen that would not fit."""

    def render(self) -> str:
        width, height = self.app.size
        needed = f"{TIGHTEST.width}×{TIGHTEST.height}"
        return f"This window is too small ({width}×{height}). Enlarge it to {needed} or more."


class BaseScreen(Screen[None]):
    def open(self, screen: Screen[None]) -> None:
        """Only from the front, so that a double click or key press opens one screen."""
        if self.is_active:
            self.app.push_screen(screen)

    def action_go_back(self, failure: DropfourError | None = None) -> None:
        """Go back to the screen below or, where there is none, end the program."""
        if self.app.screen_stack.index(self) == 1:
            self.app.exit(failure)
            return
        if failure:
            self.app.notify(sentence(str(failure)), severity="error", markup=False, timeout=12)
        self.close_screens_above()
        self.app.pop_screen()

    def close_screens_above(self) -> None:
        while self in self.app.screen_stack[:-1]:
            self.app.pop_screen()


class HostScreen(BaseScreen):
    """Holds a connection, and perhaps processes, for the screens that it opens above itself."""

    _job: asyncio.Task[None] | None = None

    async def host(self, job: Coroutine[Any, Any, None]) -> None:
        # Not a worker: Textual would cancel that twice, and not wait for it to clean up.
        await self.stop_hosting()
        self._job = asyncio.create_task(job)
        self._job.add_done_callback(lambda job: job.cancelled() or self.call_later(job.result))

    async def stop_hosting(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancel()
            await asyncio.wait([job])

    async def on_unmount(self) -> None:
        await self.stop_hosting()


class LinkedScreen(BaseScreen):
    """A view of a link's state, between the top bar and the challenges and keys below."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "accept", "Accept the challenge", show=False),
        Binding("d", "decline", "Decline the challenge", show=False),
    ]

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link

    @property
    def heading(self) -> str:
        raise NotImplementedError

    @property
    def takes_offers(self) -> bool:
        return True

    @property
    def has_offer(self) -> bool:
        return bool(self.link.offers) and self.takes_offers

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def hear(self, event: Event) -> None:
        """React to an event, even while another screen covers this one."""

    def draw(self) -> None:
        """Bring the widgets up to date. Only the screen in front is asked to."""

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield from self.compose_body()
        yield OfferBar()
        yield Keys(names_palette=True)
        yield TooSmall()

    def on_mount(self) -> None:
        self.link.listeners.append(self._post)
        self.redraw()

    def on_unmount(self) -> None:
        if self._post in self.link.listeners:
            self.link.listeners.remove(self._post)

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_heard(self, heard: Heard) -> None:
        if self._is_open:
            self.hear(heard.event)
            self.redraw()

    def redraw(self) -> None:
        if self.is_showing:
            self.query_one(TopBar).show(self.link, self.heading)
            offers = list(self.link.offers.values()) if self.takes_offers else []
            self.query_one(OfferBar).show(offers)
            self.draw()

    def action_accept(self) -> None:
        self._answer(accept=True)

    def action_decline(self) -> None:
        self._answer(accept=False)

    @property
    def is_showing(self) -> bool:
        return self._is_open and self.is_current

    @property
    def _is_open(self) -> bool:
        """A closing screen loses its widgets before its last messages and timers are done."""
        return self.app.is_running and self in self.app.screen_stack

    def _answer(self, *, accept: bool) -> None:
        if self.has_offer:
            self.link.answer(next(iter(self.link.offers)), accept=accept)
            self.redraw()

    def _post(self, event: Event) -> None:
        self.post_message(Heard(event))
