"""Accounts, the names that they own, and who may come in.

A token opens an account, so the names that share a token are one account's players.
"""

import asyncio
import hashlib
import hmac
import itertools
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Set
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from dropfour_protocol.accounts import SetAccount
from dropfour_protocol.messages import PROTOCOL, Hello, Kind
from dropfour_protocol.names import MAX_NAME_LENGTH, SPARRING_NAMES, BadName, check_name, name_key
from dropfour_server import limits
from dropfour_server.lookalikes import Lookalikes
from dropfour_server.records import Account, Registration
from dropfour_server.refusal import Refusal, unknown_player
from dropfour_server.store import notes, players
from dropfour_server.store.database import Database

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
_Change = Callable[Concatenate["Accounts", P], Coroutine[Any, Any, T]]
_Move = Callable[[Registration, Registration], Awaitable[None]]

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

    def __init__(
        self,
        database: Database,
        *,
        operator_token: str,
        house_names: Set[str],
        uploads_need_leave: bool = False,
    ) -> None:
        self._database = database
        self._operator_hash = _hash(operator_token)
        self._house_names = house_names
        self._house_keys = {name_key(name) for name in house_names}
        self._players: dict[str, Registration] = {}
        self._owned: dict[str, dict[str, Registration]] = defaultdict(dict)  # By a token's hash.
        self._stored: dict[str, Account] = {}
        # It follows from the operator's token, so it outlives a restart and is in no backup.
        self.join_code = _hash(f"join {operator_token}")[:16] if uploads_need_leave else None
        self._lookalikes: Lookalikes | None = None
        self.is_open = True
        self.changes = 0
        self._moving: tuple[str, ...] = ()
        self._changing = asyncio.Lock()
        self._new_names: Counter[str | None] = Counter()
        self._new_names_since = time.monotonic()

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
        return [one for _, one in sorted(self._players.items()) if one.token_hash != _REMOVED_HASH]

    def voided(self) -> set[str]:
        return {player.name for player in self._players.values() if player.voided}

    def is_operator(self, token: str | None) -> bool:
        return token is not None and hmac.compare_digest(_hash(token), self._operator_hash)

    def owns(self, token: str, player: Registration) -> bool:
        return hmac.compare_digest(_hash(token), player.token_hash)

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
        if player is None or self.is_house(name) or self._is_house(self.of(player)):
            return None
        return player.token_hash

    def opened_by(self, token: str) -> Account:
        account = self._account(_hash(token))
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
        is_let_in = account.joined or self._is_house(account) or bool(self.issued_to(account))
        return is_let_in or self.join_code is None

    def may_add(self, account: Account, kind: Kind) -> bool:
        if self._is_house(account):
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
        return self._account(_hash(token))

    def _account(self, token_hash: str) -> Account:
        return self._stored.get(token_hash) or Account(token_hash)

    def _is_house(self, account: Account) -> bool:
        return account.token_hash in (self._operator_hash, _HOUSE_HASH)

    # Coming in

    async def sign_in(self, hello: Hello, address: str | None) -> Registration | None:
        """As `admit`, but a person may give just their token, or their own bot's name with it."""
        token, named = hello.token or "", self.find(hello.name or "")
        names_own_bot = named is not None and named.kind == "bot" and self.owns(token, named)
        is_by_token = bool(token) and (hello.name is None or names_own_bot)
        if hello.kind == "human" and is_by_token and not self.is_operator(token):
            person = self.person_of(self.opened_by(token)) or await self._add_person(token)
            hello = replace(hello, name=person.name)
        return await self.admit(hello, address)

    async def admit(self, hello: Hello, address: str | None) -> Registration | None:
        """Return the player, or None for a spectator. `address` is None for this machine."""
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
        player = self.find(name) or await self._register(name, hello.kind, token, address)
        if not is_house and not self.owns(token, player):
            raise Refusal(
                "bad_token", f"the name {name} is taken; choose another, or use its token"
            )
        if player.banned:
            raise Refusal("banned", f"{player.name} is banned from this server")
        if player.kind != hello.kind:
            raise Refusal("bad_name", f"{player.name} is a {player.kind}'s name; choose another")
        return player

    def require_registrable(self, name: str, kind: Kind, token: str, address: str | None) -> None:
        """Raise what `admit` would for a new name, and register nothing."""
        name, token = _checked(name, token)
        self._refuse_house_name(name, token)
        if not self.is_operator(token):
            self._require_room(self.for_token(token), kind)
            self._require_turn(address)
            self._refuse_lookalike(name, "bad_name")

    @_one_at_a_time
    async def join(self, token: str, code: str, address: str | None) -> None:
        if self.may_upload(account := self.for_token(_checked_token(token))):
            return
        if not hmac.compare_digest(_hash(code), _hash(self.join_code or "")):
            raise Refusal("not_let_in", "that is not this server's join link; ask its operator")
        if not self.is_open:
            raise Refusal("not_let_in", "this server is closed; ask its operator for a token")
        self._require_turn(address)
        self._new_names[address] += 1
        await self._save_account(account, replace(account, joined=True))

    # The operator's changes

    @_one_at_a_time
    async def change(self, wanted: SetAccount) -> None:
        player = self._unremoved(wanted.name)
        if self.id_of(player.name) is None:
            raise Refusal("name_taken", f"{player.name} is the house's, and has no account")
        old = self.of(player)
        days = old.extra_days if wanted.extra_days is None else wanted.extra_days
        new = replace(old, most_bots=wanted.most_bots or old.most_bots, extra_days=days)
        issued = player.issued if wanted.issued is None else wanted.issued
        await self._save_account(old, new, replace(player, issued=issued))

    @_one_at_a_time
    async def set_registration(self, is_open: bool) -> None:
        await self._database.write(notes.save, _REGISTRATION, b"open" if is_open else b"closed")
        self.is_open = is_open

    @_one_at_a_time
    async def issue(self, name: str, token: str, kind: Kind, *, issued: bool = True) -> None:
        name, token = _checked(name, token)
        known = self.find(name)
        if self.is_house(name) or (known and known.token_hash != _hash(token)):
            raise Refusal("name_taken", f"the name {name} is taken")
        if not known:
            self._refuse_lookalike(name, "name_taken")
        player = known or Registration(name, kind, _hash(token))
        await self._save(replace(player, issued=issued or player.issued))

    @_one_at_a_time
    async def reset_token(self, name: str, token: str) -> list[Registration]:
        """Return the players whose token this changes, which are all of the account's."""
        name, token = _checked(name, token)
        if self.is_house(name):
            raise Refusal("name_taken", f"{name} is a house bot, and uses the operator's token")
        old = self.of(player := self._unremoved(name))
        owned = [player] if self._is_house(old) else self.players_of(old)
        changed = [replace(one, token_hash=_hash(token)) for one in owned]
        await self._save_account(old, replace(old, token_hash=_hash(token)), *changed)
        return changed

    @_one_at_a_time
    async def set_banned(self, name: str, banned: bool) -> None:
        await self._save(replace(self._unremoved(name), banned=banned))

    @_one_at_a_time
    async def set_voided(self, name: str, voided: bool, then: Callable[[Set[str]], None]) -> None:
        await self._save(replace(self.named(name), voided=voided))
        then(self.voided())

    @_one_at_a_time
    async def rename(self, name: str, new_name: str, move: _Move) -> Registration:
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
    async def remove(self, name: str, move: _Move) -> Registration:
        old = self._unremoved(name)
        free = next(f"Removed {n}" for n in itertools.count(1) if not self.find(f"Removed {n}"))
        return await self._move(
            old, Registration(free, old.kind, _REMOVED_HASH, True, old.voided), move
        )

    def note_move(self, old: Registration, new: Registration) -> None:
        self._forget(old.name)
        self._lookalikes = None
        self._note(new)

    def _unremoved(self, name: str) -> Registration:
        player = self.named(name)
        if player.token_hash == _REMOVED_HASH:
            raise Refusal("unknown_player", f"{player.name} is only a removed player's games")
        return player

    async def _move(self, old: Registration, new: Registration, move: _Move) -> Registration:
        if self.is_house(old.name):
            raise Refusal("name_taken", f"{old.name} is a house bot, and keeps its name")
        self._moving = name_key(old.name), name_key(new.name)
        try:
            await move(old, new)
        finally:
            self._moving = ()
        return new

    @_one_at_a_time
    async def _register(
        self, name: str, kind: Kind, token: str, address: str | None
    ) -> Registration:
        # Someone may have taken the name while we waited.
        if player := self.find(name):
            return player
        self.require_registrable(name, kind, token, address)
        if address is not None and not self.is_operator(token):
            self._new_names[address] += 1
        token_hash = _HOUSE_HASH if name_key(name) in SPARRING_NAMES else _hash(token)
        await self._save(player := Registration(name, kind, token_hash))
        log.info("Registered the %s %s", kind, name)
        return player

    @_one_at_a_time
    async def _add_person(self, token: str) -> Registration:
        """For an account that has only bots. The name is a stand-in, until they take one."""
        if person := self.person_of(account := self.opened_by(token)):
            return person
        bots = self.players_of(account)
        if banned := next((bot for bot in bots if bot.banned), None):
            raise Refusal("banned", f"{banned.name} is banned from this server")
        stem = bots[0].name if bots else "Guest"
        endings = itertools.chain([" in person"], map(" in person {}".format, itertools.count(2)))
        names = (check_name(stem[: MAX_NAME_LENGTH - len(end)] + end) for end in endings)
        name = next(name for name in names if not self.find(name))
        await self._save(person := Registration(name, "human", account.token_hash))
        log.info("Registered the human %s", name)
        return person

    def is_house(self, name: str) -> bool:
        if name_key(name) in SPARRING_NAMES:
            return (player := self.find(name)) is None or player.token_hash == _HOUSE_HASH
        return name_key(name) in self._house_keys

    def _require_room(self, account: Account, kind: Kind) -> None:
        if self.may_add(account, kind):
            return
        if banned := next((one for one in self.players_of(account) if one.banned), None):
            raise Refusal("banned", f"{banned.name} is banned from this server")
        if self.issued_to(account) or account.most_bots:
            own = ", ".join(one.name for one in self.players_of(account, kind))
            raise Refusal("bad_name", f"that token's account has no room for a new name; use {own}")
        raise Refusal(
            "registration_closed", "this server takes no new names; ask its operator for a token"
        )

    def _require_turn(self, address: str | None) -> None:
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
            taken = (player.name for player in self._players.values())
            self._lookalikes = Lookalikes([*self._house_names, *SPARRING_NAMES, *taken])
        if (other := self._lookalikes.find(name)) and other != own:
            raise Refusal(code, f"{name!a} looks like the taken name {other}; choose another")

    async def _save(self, player: Registration) -> None:
        await self._database.write(players.save_registration, player)
        self._note(player)

    async def _save_account(self, old: Account, new: Account, *changed: Registration) -> None:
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


def _checked(name: str, token: str) -> tuple[str, str]:
    try:
        name = check_name(name)
    except BadName as error:
        raise Refusal("bad_name", str(error)) from error
    return name, _checked_token(token)


def _checked_token(token: str) -> str:
    if len(token) < limits.SHORTEST_TOKEN:
        raise Refusal("bad_token", f"a token has at least {limits.SHORTEST_TOKEN} characters")
    return token


def _hash(token: str) -> str:
    # Tokens are long and random, so a slow hash would add nothing but a way to load the server.
    return hashlib.sha256(token.encode()).hexdigest()
