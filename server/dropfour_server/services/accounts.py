"""Names, tokens and who may come in."""

import asyncio
import hashlib
import hmac
import itertools
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Set
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from dropfour_protocol.messages import PROTOCOL, Hello, Kind
from dropfour_protocol.names import SPARRING_NAMES, BadName, check_name, name_key
from dropfour_server import limits
from dropfour_server.lookalikes import Lookalikes
from dropfour_server.records import Account
from dropfour_server.refusal import Refusal, unknown_player
from dropfour_server.store import notes, players
from dropfour_server.store.database import Database

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
_Change = Callable[Concatenate["Accounts", P], Coroutine[Any, Any, T]]
_Move = Callable[[Account, Account], Awaitable[None]]

_REGISTRATION = "registration"
_HOUR = 3600
# In place of a token's hash. It tells a sparring level from a player who had its name first.
_HOUSE_HASH = "house"
_REMOVED_HASH = "removed"


def _one_at_a_time(change: _Change[P, T]) -> _Change[P, T]:
    """A change runs to its end even if its asker leaves, so that memory and disk always agree."""

    async def shielded(accounts: "Accounts", /, *args: P.args, **kwargs: P.kwargs) -> T:
        async def in_turn() -> T:
            async with accounts._changing:
                return await change(accounts, *args, **kwargs)

        return await asyncio.shield(in_turn())

    return shielded


class Accounts:
    """All of them are in memory, so a known player gets in even while storage is down."""

    def __init__(self, database: Database, *, operator_token: str, house_names: Set[str]) -> None:
        self._database = database
        self._operator_hash = _hash(operator_token)
        self._house_names = house_names
        self._house_keys = {name_key(name) for name in house_names}
        self._accounts: dict[str, Account] = {}
        self._lookalikes: Lookalikes | None = None
        self.is_open = True
        self.changes = 0
        self._moving: tuple[str, ...] = ()
        self._changing = asyncio.Lock()
        self._new_names: Counter[str] = Counter()
        self._new_names_since = time.monotonic()

    async def load(self) -> None:
        accounts = await self._database.read(players.load_accounts)
        self._accounts = {name_key(account.name): account for account in accounts}
        self.is_open = await self._database.read(notes.load, _REGISTRATION) != b"closed"

    def find(self, name: str) -> Account | None:
        return self._accounts.get(name_key(name))

    def named(self, name: str) -> Account:
        if account := self.find(name):
            return account
        raise unknown_player(name)

    def is_listed(self, name: str) -> bool:
        account = self.find(name)
        return account is not None and account.name == name and not account.banned

    def everyone(self) -> list[Account]:
        """By name, less the removed."""
        return [one for _, one in sorted(self._accounts.items()) if one.token_hash != _REMOVED_HASH]

    def voided(self) -> set[str]:
        return {account.name for account in self._accounts.values() if account.voided}

    def is_operator(self, token: str | None) -> bool:
        return token is not None and hmac.compare_digest(_hash(token), self._operator_hash)

    def owns(self, token: str, account: Account) -> bool:
        return hmac.compare_digest(_hash(token), account.token_hash)

    def present_name(self, name: str, token: str) -> str:
        """A renamed player's machine still has its token under the old name."""
        if (account := self.find(name)) and self.owns(token, account):
            return name
        renamed = (one for one in self._accounts.values() if one.former_names)
        own = (one for one in renamed if name_key(name) in one.former_names.splitlines())
        return next((one.name for one in own if self.owns(token, one)), name)

    async def admit(self, hello: Hello, address: str | None) -> Account | None:
        """Return the account, or None for a spectator. `address` is None for this machine."""
        if hello.protocol != PROTOCOL:
            raise Refusal("unsupported_protocol", f"this server speaks protocol {PROTOCOL} only")
        if hello.name is None:
            return None
        name, token = _checked(hello.name, hello.token or "")
        if hello.kind is None:
            raise Refusal("malformed", "a hello with a name needs a `kind`: bot or human")
        name = self.present_name(name, token)
        if name_key(name) in self._moving:
            raise Refusal("unavailable", f"the operator is changing {name}; try again shortly")
        self._refuse_house_name(name, token)
        is_house = self.is_house(name)
        account = self.find(name) or await self._register(name, hello.kind, token, address)
        if not is_house and not self.owns(token, account):
            raise Refusal(
                "bad_token", f"the name {name} is taken; choose another, or use its token"
            )
        if account.banned:
            raise Refusal("banned", f"{account.name} is banned from this server")
        if account.kind != hello.kind:
            raise Refusal("bad_name", f"{account.name} is a {account.kind}'s name; choose another")
        return account

    def require_registrable(self, name: str, token: str, address: str | None) -> None:
        """Raise what `admit` would for a new name, and register nothing."""
        name, token = _checked(name, token)
        self._refuse_house_name(name, token)
        if not self.is_operator(token):
            self._require_welcome_for_new_name(address)
            self._refuse_lookalike(name, "bad_name")

    @_one_at_a_time
    async def set_registration(self, is_open: bool) -> None:
        await self._database.write(notes.save, _REGISTRATION, b"open" if is_open else b"closed")
        self.is_open = is_open

    @_one_at_a_time
    async def issue(self, name: str, token: str, kind: Kind) -> None:
        name, token = _checked(name, token)
        known = self.find(name)
        if self.is_house(name) or (known and known.token_hash != _hash(token)):
            raise Refusal("name_taken", f"the name {name} is taken")
        if not known:
            self._refuse_lookalike(name, "name_taken")
        await self._save(known or Account(name, kind, _hash(token)))

    @_one_at_a_time
    async def reset_token(self, name: str, token: str) -> None:
        name, token = _checked(name, token)
        if self.is_house(name):
            raise Refusal("name_taken", f"{name} is a house bot, and uses the operator's token")
        await self._save(replace(self._unremoved(name), token_hash=_hash(token)))

    @_one_at_a_time
    async def set_banned(self, name: str, banned: bool) -> None:
        await self._save(replace(self._unremoved(name), banned=banned))

    @_one_at_a_time
    async def set_voided(self, name: str, voided: bool, then: Callable[[Set[str]], None]) -> None:
        await self._save(replace(self.named(name), voided=voided))
        then(self.voided())

    @_one_at_a_time
    async def rename(self, name: str, new_name: str, move: _Move) -> Account:
        """`move` does the work, and calls `note_move` once it is stored."""
        old = self._unremoved(name)
        try:
            new_name = check_name(new_name)
        except BadName as error:
            raise Refusal("name_taken", str(error)) from error
        if (
            new_name == old.name
            or self.is_house(new_name)
            or self.find(new_name) not in (None, old)
        ):
            raise Refusal("name_taken", f"the name {new_name} is taken")
        self._refuse_lookalike(new_name, "name_taken", own=old.name)
        former = f"{old.former_names}{name_key(old.name)}\n"
        return await self._move(old, replace(old, name=new_name, former_names=former), move)

    @_one_at_a_time
    async def remove(self, name: str, move: _Move) -> Account:
        old = self._unremoved(name)
        free = next(f"Removed {n}" for n in itertools.count(1) if not self.find(f"Removed {n}"))
        return await self._move(old, Account(free, old.kind, _REMOVED_HASH, True, old.voided), move)

    def note_move(self, old: Account, new: Account) -> None:
        del self._accounts[name_key(old.name)]
        self._accounts[name_key(new.name)], self._lookalikes = new, None
        self.changes += 1

    def _unremoved(self, name: str) -> Account:
        account = self.named(name)
        if account.token_hash == _REMOVED_HASH:
            raise Refusal("unknown_player", f"{account.name} is only a removed player's games")
        return account

    async def _move(self, old: Account, new: Account, move: _Move) -> Account:
        if self.is_house(old.name):
            raise Refusal("name_taken", f"{old.name} is a house bot, and keeps its name")
        self._moving = name_key(old.name), name_key(new.name)
        try:
            await move(old, new)
        finally:
            self._moving = ()
        return new

    @_one_at_a_time
    async def _register(self, name: str, kind: Kind, token: str, address: str | None) -> Account:
        # Someone may have taken the name while we waited.
        if account := self.find(name):
            return account
        self.require_registrable(name, token, address)
        if address is not None and not self.is_operator(token):
            self._new_names[address] += 1
        token_hash = _HOUSE_HASH if name_key(name) in SPARRING_NAMES else _hash(token)
        await self._save(account := Account(name, kind, token_hash))
        log.info("Registered the %s %s", kind, name)
        return account

    def is_house(self, name: str) -> bool:
        if name_key(name) in SPARRING_NAMES:
            return (account := self.find(name)) is None or account.token_hash == _HOUSE_HASH
        return name_key(name) in self._house_keys

    def _require_welcome_for_new_name(self, address: str | None) -> None:
        if not self.is_open:
            raise Refusal(
                "registration_closed",
                "this server takes no new names; ask its operator for a token",
            )
        if time.monotonic() - self._new_names_since > _HOUR:
            self._new_names, self._new_names_since = Counter(), time.monotonic()
        if address is not None and self._new_names[address] >= limits.NEW_NAMES_PER_ADDRESS_HOUR:
            raise Refusal("limit", "too many new names from your address; try in an hour")

    def _refuse_house_name(self, name: str, token: str) -> None:
        if self.is_house(name) and not self.is_operator(token):
            raise Refusal("bad_token", f"the name {name} is kept for a house bot; choose another")

    def _refuse_lookalike(self, name: str, code: str, own: str = "") -> None:
        # Made on first use, which a match's or a tournament's own server is spared.
        if self._lookalikes is None:
            taken = (account.name for account in self._accounts.values())
            self._lookalikes = Lookalikes([*self._house_names, *SPARRING_NAMES, *taken])
        if (other := self._lookalikes.find(name)) and other != own:
            raise Refusal(code, f"{name!a} looks like the taken name {other}; choose another")

    async def _save(self, account: Account) -> None:
        await self._database.write(players.save_account, account)
        self._accounts[name_key(account.name)] = account
        self.changes += 1
        if self._lookalikes is not None:
            self._lookalikes.add(account.name)


def _checked(name: str, token: str) -> tuple[str, str]:
    try:
        name = check_name(name)
    except BadName as error:
        raise Refusal("bad_name", str(error)) from error
    if len(token) < limits.SHORTEST_TOKEN:
        raise Refusal("bad_token", f"a token has at least {limits.SHORTEST_TOKEN} characters")
    return name, token


def _hash(token: str) -> str:
    # Tokens are long and random, so a slow hash would add nothing but a way to load the server.
    return hashlib.sha256(token.encode()).hexdigest()
