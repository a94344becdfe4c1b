"""The first screen of an arena: it asks for a name or a token only when it must."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Label, OptionList

from dropfour_client.display.words import one_line
from dropfour_client.local.identity import (
    addresses_knowing,
    given_token,
    saved_token,
    secret_in,
    user_name,
)
from dropfour_client.tui.model.account import ServerAccess, load_preferences, remember
from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.model.wording import sentence
from dropfour_client.tui.screens.base import HostScreen, TooSmall
from dropfour_client.tui.screens.dialogs import Dialog
from dropfour_client.tui.screens.lobby import LobbyScreen
from dropfour_client.tui.widgets.bars import LOGO, Choice
from dropfour_client.tui.widgets.keys import Keys
from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Disconnected, Refused, server_url
from dropfour_protocol.names import check_name

_TOKEN_PROBLEMS = {
    "bad_token": "The name {name} is taken. Choose another or, if it is yours, enter its token. "
    "To see that, press k in the lobby where you last played, or open Account in that browser.",
    "registration_closed": "This server is closed to new names. Enter the token or the link "
    "that its operator gave you.",
}
_MOVED = "If this server has moved from another address, press F3."
_OTHER_NAME = (
    "Another name is another account, with a rating of its own. {name} stays yours to come back "
    "to. F5 gives it the name above instead, which you can do once."
)


class ChooseOldAddress(Dialog):
    """A token goes to another address only when its owner says so here."""

    AUTO_FOCUS = "OptionList"

    def __init__(self, addresses: list[str], url: str, then: Callable[[str], object]) -> None:
        super().__init__()
        self._addresses, self._url, self._then = addresses, url, then

    def compose(self) -> ComposeResult:
        warning = (
            f"Your token from there is sent to {self._url}. Do that only if you trust that it is "
            "the same server, since it could use your name at the old address."
        )
        with Vertical(classes="dialog"):
            yield Label("Where was this server before?", classes="title")
            yield Label(Content(warning), classes="note")
            yield OptionList(*map(Content, self._addresses))
            with Horizontal(classes="choices"):
                yield Choice("esc", "Send nothing", "screen.close")

    def on_option_list_option_selected(self, choice: OptionList.OptionSelected) -> None:
        self.action_close()
        self.app.call_later(self._then, self._addresses[choice.option_index])


class LoginScreen(HostScreen):
    AUTO_FOCUS = "#name"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "join", "Continue", priority=True),
        Binding("f2", "watch", "Just watch"),
        Binding("f3", "moved", "Server has moved"),
        Binding("f4", "ask_for_token", "I have a token"),
        Binding("f5", "take_name", "Rename me"),
        Binding("escape", "back", "Back"),
        Binding("escape", "leave", "Quit"),
    ]

    def __init__(
        self, arena: ServerAccess, name: str | None = None, *, watch: bool = False
    ) -> None:
        super().__init__()
        self._arena = arena
        self._watches_at_once = watch
        self._remembered = load_preferences().name
        self._given = name or self._remembered
        self._name_in_lobby = ""
        self._other_addresses: list[str] = []

    def compose(self) -> ComposeResult:
        with Vertical(classes="card"):
            yield Label(LOGO, classes="logo")
            yield Label("What shall the ladder call you?", classes="note")
            yield Input(self._given or user_name(), id="name", max_length=64)
            yield Input(
                placeholder="Paste the token or the link", password=True, id="token", max_length=256
            )
            yield Label(classes="problem")
        yield Keys()
        yield TooSmall()

    async def on_mount(self) -> None:
        self.query_one("#name").border_title = "Name"
        self.query_one("#token").border_title = "Token"
        if self._watches_at_once:
            await self.action_watch()
        elif given_token():
            await self.host(self._visit(self._given or user_name(), "", keep_name=False))
        elif self._given:
            await self.host(self._visit(self._given, "", keep_name=not self._remembered))

    async def action_join(self) -> None:
        name, token = (field.value for field in self.query(Input))
        await self.host(self._visit(name, secret_in(token), keep_name=True))

    def action_ask_for_token(self) -> None:
        self.query_one("#token").display = True
        self.query_one("#token").focus()
        self._say("The token is enough, and no name is needed.", problem=False)

    async def action_take_name(self) -> None:
        token = given_token() or saved_token(self._arena.url, self._name_in_lobby) or ""
        try:
            name = await self._arena.take_name(token, self.query_one("#name", Input).value)
        except DropfourError as error:
            self._say(sentence(str(error)))
        else:
            await self.host(self._visit(name, "", keep_name=True))

    async def action_watch(self) -> None:
        await self.host(self._visit(None, "", keep_name=False))

    def action_moved(self) -> None:
        self.open(ChooseOldAddress(self._other_addresses, self._arena.url, self._join_as_at))

    async def _join_as_at(self, address: str) -> None:
        name = self.query_one("#name", Input).value
        token = saved_token(server_url(address), name) or ""
        await self.host(self._visit(name, token, keep_name=True))

    def on_input_changed(self, change: Input.Changed) -> None:
        if change.input.id == "name":
            self._offer_addresses([])

    def _offer_addresses(self, addresses: list[str]) -> None:
        self._other_addresses = addresses
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "moved":
            return bool(self._other_addresses)
        if action == "take_name":
            return bool(self._name_in_lobby)
        return action != ("leave" if self._name_in_lobby else "back")

    async def action_back(self) -> None:
        self.query_one("#name", Input).value = self._name_in_lobby
        await self.host(self._visit(self._name_in_lobby, "", keep_name=False))

    def action_leave(self) -> None:
        self.app.exit()

    async def _visit(self, name: str | None, token: str, *, keep_name: bool) -> None:
        self._say("Connecting…", problem=False)
        try:
            if token:  # It alone says who this is, so a mistyped name makes no account.
                name = await self._arena.sign_in(token, name or "")
            elif name is not None and given_token():
                with suppress(Refused):  # A token that is new here begins an account.
                    name = await self._arena.sign_in(given_token(), name)
            link = await self._arena.link("" if name is None else check_name(name), token)
            self._greeter = partial(self._greet, link, keep_name)
            link.listeners.append(self._greeter)
            await link.run()
        except DropfourError as error:
            self.close_screens_above()
            code = error.code if isinstance(error, Refused) else ""
            self._explain(code, str(error), name=name or "", typed_token=bool(token))

    def _greet(self, link: Link, keep_name: bool, event: Event) -> None:
        if isinstance(event, Disconnected):
            self._say(f"{sentence(event.cause)} Trying again…")
        elif isinstance(event, wire.Welcome):
            link.listeners.remove(self._greeter)
            if keep_name:
                remember(name=link.name)
            self._say("")
            self.query_one("#token", Input).clear()
            self.query_one("#token").display = False
            self.close_screens_above()
            self._set_way_back("")
            self.app.push_screen(LobbyScreen(link, self._arena), partial(self._left_lobby, link))

    async def _left_lobby(self, link: Link, _: None) -> None:
        self._set_way_back(link.name)
        await self.stop_hosting()
        if link.name:
            self._say(_OTHER_NAME.format(name=link.name), problem=False)
        self.query_one("#name").focus()

    def _set_way_back(self, name: str) -> None:
        self._name_in_lobby = name
        self.refresh_bindings()

    def _explain(self, code: str, message: str, *, name: str, typed_token: bool) -> None:
        if code not in _TOKEN_PROBLEMS:
            self._say(sentence(message))
            return
        self.query_one("#token").display = True
        self._offer_addresses(addresses_knowing(name, self._arena.url))
        if typed_token:
            self._say("The server did not accept that token. Check that it is whole.")
        elif self._other_addresses:
            self._say(f"{_TOKEN_PROBLEMS[code].format(name=name)} {_MOVED}")
        else:
            self._say(_TOKEN_PROBLEMS[code].format(name=name))
        asks_for_token = typed_token or code == "registration_closed"
        self.query_one("#token" if asks_for_token else "#name").focus()
        self.query_one("#token" if asks_for_token else "#name", Input).select_all()

    def _say(self, text: str, *, problem: bool = True) -> None:
        label = self.query_one(".problem", Label)
        label.update(Content.styled(one_line(text), "" if problem else "$quiet"))
