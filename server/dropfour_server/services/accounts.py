"""Accounts, the names that they own, and what each may do.

A token opens an account, so the names that share a token are one account's players.
`entrance` lets people in, and `account_changes` has what the operator may change.
"""

import asyncio
import hashlib
import hmac
from collections import defaultdict
from collections.abc import Callable, Coroutine, Set
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from dropfour_protocol.messages import Kind
from dropfour_protocol.names import SPARRING_NAMES, BadName, check_name, name_key
from dropfour_server import limits
from dropfour_server.lookalikes import Lookalikes
from dropfour_server.records import Account, Registration
from dropfour_server.refusal import Refusal, unknown_player
from dropfour_server.store import notes, players
from dropfour_server.store.database import Database

P = ParamSpec("P")
T = TypeVar("T")
C = TypeVar("C", bound="Changer")
_Change = Callable[Concatenate[C, P], Coroutine[Any, Any, T]]

_REGISTRATION = "registration"
# In place of a token's hash. It tells a sparring level from a player who had its name first.
HOUSE_HASH = "house"
REMOVED_HASH = "removed"


class Changer(Protocol):
    accounts: "Accounts"


def one_at_a_time(change: _Change[C, P, T]) -> _Change[C, P, T]:
    """A change runs to its end even if its asker leaves, so that memory and disk always agree."""

    async def shielded(changer: C, /, *args: P.args, **kwargs: P.kwargs) -> T:
        async def in_turn() -> T:
            async with changer.accounts.changing:
                return await change(changer, *args, **kwargs)

        return await asyncio.shield(in_turn())

    return shielded


class Accounts:
    """All of them are in memory, so a known player gets in even while storage is down."""

    def __init__(
        self,
        database: Database,
        *,
        operator_token: str,
        house_names: Set[str],
        uploads_need_leave: bool = False,
    ) -> None:
        self._database = database
        self._operator_hash = hashed(operator_token)
        self._house_names = house_names
        self._house_keys = {name_key(name) for name in house_names}
        self._players: dict[str, Registration] = {}
        self._owned: dict[str, dict[str, Registration]] = defaultdict(dict)  # By a token's hash.
        self._stored: dict[str, Account] = {}
        # It follows from the operator's token, so it outlives a restart and is in no backup.
        self.join_code = hashed(f"join {operator_token}")[:16] if uploads_need_leave else None
        self._lookalikes: Lookalikes | None = None
        self.is_open = True
        self.changes = 0
        self.moving: tuple[str, ...] = ()
        self.changing = asyncio.Lock()

    async def load(self) -> None:
        for player in await self._database.read(players.load_registrations):
            self._note(player)
        stored = await self._database.read(players.load_accounts)
        self._stored = {account.token_hash: account for account in stored}
        self.is_open = await self._database.read(notes.load, _REGISTRATION) != b"closed"

    # Names

    def find(self, name: str) -> Registration | None:
        return self._players.get(name_key(name))

    def named(self, name: str) -> Registration:
        if player := self.find(name):
            return player
        raise unknown_player(name)

    def is_listed(self, name: str) -> bool:
        player = self.find(name)
        return player is not None and player.name == name and not player.banned

    def everyone(self) -> list[Registration]:
        """By name, less the removed."""
        return [one for _, one in sorted(self._players.items()) if one.token_hash != REMOVED_HASH]

    def voided(self) -> set[str]:
        return {player.name for player in self._players.values() if player.voided}

    def is_operator(self, token: str | None) -> bool:
        return token is not None and hmac.compare_digest(hashed(token), self._operator_hash)

    def owns(self, token: str, player: Registration) -> bool:
        return hmac.compare_digest(hashed(token), player.token_hash)

    def present_name(self, name: str, token: str) -> str:
        """A renamed player's machine still has its token under the old name."""
        if (player := self.find(name)) and self.owns(token, player):
            return name
        renamed = (one for one in self._players.values() if one.former_names)
        own = (one for one in renamed if name_key(name) in one.former_names.splitlines())
        return next((one.name for one in own if self.owns(token, one)), name)

    # Accounts, and what each may do

    def of(self, player: Registration) -> Account:
        return self._account(player.token_hash)

    def id_of(self, name: str) -> str | None:
        """Its account, as the arena knows it. The house's players count as having none."""
        player = self.find(name)
        if player is None or self.is_house(name) or self.is_the_houses(self.of(player)):
            return None
        return player.token_hash

    def opened_by(self, token: str) -> Account:
        account = self._account(hashed(token))
        if not (account.joined or self.players_of(account)):
            raise Refusal("bad_token", "no account here has that token; check that it is whole")
        return account

    def players_of(self, account: Account, kind: Kind | None = None) -> list[Registration]:
        owned = self._owned.get(account.token_hash, {})
        return [one for _, one in sorted(owned.items()) if kind in (None, one.kind)]

    def person_of(self, account: Account) -> Registration | None:
        return next(iter(self.players_of(account, "human")), None)

    def issued_to(self, account: Account) -> str | None:
        return next((one.name for one in self.players_of(account) if one.issued), None)

    def most_bots(self, account: Account) -> int:
        """How many it may upload. An issued account may have no others."""
        return account.most_bots or (1 if self.issued_to(account) else limits.UPLOADED_BOTS)

    def may_upload(self, account: Account) -> bool:
        is_let_in = account.joined or self.is_the_houses(account) or bool(self.issued_to(account))
        return is_let_in or self.join_code is None

    def may_add(self, account: Account, kind: Kind) -> bool:
        if self.is_the_houses(account):
            return True
        if any(one.banned for one in self.players_of(account)):
            return False
        if self.issued_to(account) or account.most_bots:
            most = self.most_bots(account) if kind == "bot" else 1
            return len(self.players_of(account, kind)) < most
        return self.is_open

    def may_take_name(self, account: Account) -> bool:
        """Once, so that nobody hides from their record or undoes the operator's renaming."""
        person = self.person_of(account)
        if person is None or person.issued or person.banned or person.former_names:
            return False
        return self.is_open or bool(self.issued_to(account))

    def for_token(self, token: str) -> Account:
        """The account that a token opens, or the one that its first name would begin."""
        return self._account(hashed(token))

    def _account(self, token_hash: str) -> Account:
        return self._stored.get(token_hash) or Account(token_hash)

    def is_the_houses(self, account: Account) -> bool:
        return account.token_hash in (self._operator_hash, HOUSE_HASH)

    def is_house(self, name: str) -> bool:
        if name_key(name) in SPARRING_NAMES:
            return (player := self.find(name)) is None or player.token_hash == HOUSE_HASH
        return name_key(name) in self._house_keys

    # For `Entrance` and `AccountChanges`, which make one change at a time

    def note_move(self, old: Registration, new: Registration) -> None:
        self._forget(old.name)
        self._lookalikes = None
        self._note(new)

    async def save_registration(self, is_open: bool) -> None:
        await self._database.write(notes.save, _REGISTRATION, b"open" if is_open else b"closed")
        self.is_open = is_open

    def refuse_lookalike(self, name: str, code: str, own: str = "") -> None:
        # Made on first use, so that a server starts without reading Unicode's list.
        if self._lookalikes is None:
            taken = (player.name for player in self._players.values())
            self._lookalikes = Lookalikes([*self._house_names, *SPARRING_NAMES, *taken])
        if (other := self._lookalikes.find(name)) and other != own:
            raise Refusal(code, f"{name!a} looks like the taken name {other}; choose another")

    async def save(self, player: Registration) -> None:
        await self._database.write(players.save_registration, player)
        self._note(player)

    async def save_account(self, old: Account, new: Account, *changed: Registration) -> None:
        await self._database.write(players.save_account, old.token_hash, new, changed)
        self._stored.pop(old.token_hash, None)
        self._stored[new.token_hash] = new
        for player in changed:
            self._note(player)

    def _forget(self, name: str) -> None:
        if old := self._players.pop(name_key(name), None):
            del self._owned[old.token_hash][name_key(name)]

    def _note(self, player: Registration) -> None:
        self._forget(player.name)
        key = name_key(player.name)
        self._players[key] = self._owned[player.token_hash][key] = player
        self.changes += 1
        if self._lookalikes is not None:
            self._lookalikes.add(player.name)


def checked(name: str, token: str) -> tuple[str, str]:
    try:
        name = check_name(name)
    except BadName as error:
        raise Refusal("bad_name", str(error)) from error
    return name, checked_token(token)


def checked_token(token: str) -> str:
    if len(token) < limits.SHORTEST_TOKEN:
        raise Refusal("bad_token", f"a token has at least {limits.SHORTEST_TOKEN} characters")
    return token


def hashed(token: str) -> str:
    # Tokens are long and random, so a slow hash would add nothing but a way to load the server.
    return hashlib.sha256(token.encode()).hexdigest()
