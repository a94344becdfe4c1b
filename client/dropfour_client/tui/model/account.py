"""Signing in to an arena, and what the client remembers between runs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from dropfour_client.local.identity import (
    given_token,
    save_token,
    saved_token,
    token_for,
    user_name,
)
from dropfour_client.tui.model.link import Event, Link
from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.accounts import AccountState, GetAccount, TakeName
from dropfour_protocol.connection import Refused, connected
from dropfour_protocol.files import FileError, home, read_text, replacing
from dropfour_protocol.names import name_key

_PREFERENCES_FILE = "play.json"


class Preferences(msgspec.Struct, frozen=True):
    name: str | None = None
    dark: bool = True
    animation: bool = True
    bell: bool = True
    thoughts: bool = False  # A bot's, in the user's own games.


def load_preferences() -> Preferences:
    """Preferences are a convenience, so a missing or damaged file gives the defaults."""
    try:
        return msgspec.json.decode(
            read_text(home() / _PREFERENCES_FILE, limit_mb=1), type=Preferences
        )
    except (FileError, msgspec.DecodeError):
        return Preferences()


def remember(**changes: str | bool) -> None:
    settings = msgspec.structs.replace(load_preferences(), **changes)
    with suppress(FileError), replacing(home() / _PREFERENCES_FILE) as file:
        file.write(msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


def usual_name() -> str:
    return load_preferences().name or user_name()


@dataclass(frozen=True)
class ServerAccess:
    """A server with a ladder. We hold the operator's token of the local arena only."""

    url: str
    operator_token: str | None = None
    status: Callable[[], str] = str

    @property
    def is_local(self) -> bool:
        return self.operator_token is not None

    async def link(self, name: str, typed_token: str = "") -> Link:
        """A link that is ready to run. A typed token is saved once the server accepts it."""
        token = typed_token or (name and self._token(name))
        if name and self.is_local:
            await self._register(name, token)
        link = Link(self.url, name, token, place="local arena" if self.is_local else self.url)

        def keep_token(event: Event) -> None:
            if isinstance(event, wire.Welcome) and event.name:
                is_renamed = name_key(event.name) != name_key(name)
                if typed_token or self.is_local or is_renamed:
                    save_token(self.url, event.name, token)

        link.listeners.append(keep_token)
        return link

    async def sign_in(self, token: str, typed_name: str) -> str:
        """Return the name of the token's person, and save the token for all of its players."""
        async with connected(self.url) as connection:
            account = await connection.ask(GetAccount(token), AccountState)
        if account.is_operator:
            raise DropfourError("that is the operator's token, which is for `dropfour admin`")
        typed = (one for one in account.people if name_key(one) == name_key(typed_name))
        if (name := next(typed, account.person)) is None:  # Coming as a person makes one.
            async with connected(self.url, wire.Hello(wire.PROTOCOL, None, token, "human")) as own:
                name = own.welcome.name or ""
        if token != given_token():
            for one in (name, *account.bots):
                save_token(self.url, one, token)
        return name

    async def take_name(self, token: str, name: str) -> str:
        async with connected(self.url) as connection:
            name = (await connection.ask(TakeName(token, name), AccountState)).person or name
        if token != given_token():
            save_token(self.url, name, token)
        return name

    def _token(self, name: str) -> str:
        if self.is_local:
            # The same database may come back on another port.
            return saved_token(self.url, name) or token_for(wire.DEFAULT_URL, name)
        return token_for(self.url, name)

    async def _register(self, name: str, token: str) -> None:
        """The owner may join even when registration is closed. A known name is left alone."""
        hello = wire.Hello(wire.PROTOCOL, token=self.operator_token)
        async with connected(self.url, hello) as operator:
            with suppress(Refused):
                await operator.ask(wire.SetToken(name, token, "human", issued=False), wire.Done)
