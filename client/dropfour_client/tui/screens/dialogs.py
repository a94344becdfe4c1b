"""Small questions and notices, over another screen."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label, LoadingIndicator

from dropfour_bots.spec import Spec
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_client.display.words import one_line
from dropfour_client.tui.model.invitations import invitation_link
from dropfour_client.tui.model.link import Event, Link, Request
from dropfour_client.tui.model.notebook import save_position
from dropfour_client.tui.model.wording import sentence
from dropfour_client.tui.screens.base import Heard
from dropfour_client.tui.widgets.bars import Choice, OfferBar
from dropfour_protocol import Board, DropfourError
from dropfour_protocol import messages as wire


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class Confirm(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "close")]

    def __init__(
        self,
        question: str,
        verb: str,
        then: Callable[[], object],
        *,
        note: str = "",
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self._question, self._verb, self._then = question, verb, then
        self._note = note

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label(Content(self._question), classes="title")
            if self._note:
                yield Label(Content(self._note), classes="note")
            with Horizontal(classes="choices"):
                yield Choice("y", self._verb, "screen.agree")
                yield Choice("n", "Keep playing", "screen.close")

    def action_agree(self) -> None:
        self.action_close()
        self._then()


class ShowToken(Dialog):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label(Content(one_line(self._link.token)), classes="title")
            yield Label("This token alone signs you in elsewhere.", classes="note")
            with Horizontal(classes="choices"):
                yield Choice("esc", "Close", "screen.close")


class Share(Dialog):
    """Saves a position, and copies its moves."""

    def __init__(self, board: Board, players: tuple[str, str]) -> None:
        super().__init__()
        self._board, self._players = board, players

    def compose(self) -> ComposeResult:
        moves = str(self._board) or "-"
        try:
            saved = f"Saved in {save_position(self._board, self._players)}."
        except DropfourError as error:
            saved = sentence(str(error))
        self.app.copy_to_clipboard(moves)
        use = " Paste them into a lobby, a browser's analysis board, or dropfour analyse."
        with Vertical(classes="dialog"):
            yield Label(Content(moves), classes="title")
            yield Label(f"The moves are copied.{use}", classes="note")
            yield Label(Content(saved), classes="note")
            with Horizontal(classes="choices"):
                yield Choice("esc", "Close", "screen.close")


class Waiting(Dialog):
    """Asks for a game, and stays until one starts, or the request is refused or withdrawn."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "accept"),
        Binding("d", "decline"),
        Binding("x", "withdraw"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, link: Link, request: Request) -> None:
        super().__init__()
        self._link, self._request = link, request
        self._is_host = isinstance(request, wire.Invite | wire.GetInvitation)

    def compose(self) -> ComposeResult:
        match self._request:
            case wire.Challenge(opponent=opponent):
                title, note = f"Waiting for {one_line(opponent)}", "Your challenge is sent."
            case wire.Invite() | wire.GetInvitation():
                title, note = "The first to open this link plays you", ""
            case wire.AcceptInvitation():
                title, note = "Invitation accepted", "The game starts when your host is here."
            case wire.Seek(humans_only=True):
                title, note = "Looking for a person", "The next one to ask for a game is yours."
            case _:
                title, note = "Looking for an opponent", "If nobody comes in 3 s, a bot steps in."
        if not self._link.online:
            note = "Your request will be sent once the server is back."
        with Vertical(classes="dialog"):
            yield Label(Content(title), classes="title")
            yield Label(note, classes="note")
            yield LoadingIndicator()
            with Horizontal(classes="choices"):
                yield Choice("esc", "Keep it open" if self._is_host else "Cancel", "screen.close")
                if self._is_host:
                    yield Choice("x", "Withdraw", "screen.withdraw")
        yield OfferBar()

    def on_mount(self) -> None:
        self._link.listeners.append(self._post)
        self._link.ask_for_game(self._request)
        self._show_offers()

    def on_unmount(self) -> None:
        if self._post in self._link.listeners:
            self._link.listeners.remove(self._post)

    def on_heard(self, heard: Heard) -> None:
        if isinstance(heard.event, wire.Error) and self._link.request is None:
            self.action_close()
        elif isinstance(heard.event, wire.Waiting):
            self.query_one(".note", Label).update(Content(f"{one_line(heard.event.message)}."))
        elif isinstance(heard.event, wire.Invitation):
            link = invitation_link(self._link.url, one_line(heard.event.code))
            self.query_one(".note", Label).update(Content(link))
            self.app.copy_to_clipboard(link)
        self._show_offers()

    def action_close(self) -> None:
        self._link.cancel_request()
        super().action_close()

    def action_withdraw(self) -> None:
        if self._is_host:
            self._link.send(wire.Discard("invitation"))
            self.action_close()

    def action_accept(self) -> None:
        self._answer(accept=True)

    def action_decline(self) -> None:
        self._answer(accept=False)

    def _answer(self, *, accept: bool) -> None:
        if self._link.offers:
            self._link.answer(next(iter(self._link.offers)), accept=accept)
            self._show_offers()

    def _show_offers(self) -> None:
        if self.is_active:
            self.query_one(OfferBar).show(list(self._link.offers.values()))

    def _post(self, event: Event) -> None:
        self.post_message(Heard(event))


class AskForOpponent(Dialog):
    """Stays, and says why, while what is typed names nobody."""

    AUTO_FOCUS = "Input"

    def prepare(self, text: str) -> Callable[[], object]:
        """Return what starts the game, or raise."""
        raise NotImplementedError

    def compose_question(self, title: str, note: str, usual: str, *more: Choice) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label(title, classes="title")
            yield Label(note, classes="note")
            yield Input(usual, select_on_focus=False)
            yield Label(classes="problem")
            with Horizontal(classes="choices"):
                yield Choice("enter", "Play", "screen.play")
                yield from more
                yield Choice("esc", "Cancel", "screen.close")

    def on_input_submitted(self) -> None:
        self.action_play()

    def action_play(self) -> None:
        try:
            start = self.prepare(self.query_one(Input).value)
        except DropfourError as error:
            self.query_one(".problem", Label).update(Content(sentence(str(error))))
        else:
            self.action_close()
            start()


class ChooseBot(AskForOpponent):
    def __init__(self, then: Callable[[Spec], object]) -> None:
        super().__init__()
        self._then = then

    def compose(self) -> ComposeResult:
        note = "Or name another: sparring:level=3, my_bot.py"
        return self.compose_question("Which bot?", note, "minimax:depth=4")

    def prepare(self, text: str) -> Callable[[], object]:
        return partial(self._then, inspect_spec(text))
