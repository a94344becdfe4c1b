"""What the operator may change about a name or an account."""

import itertools
from collections.abc import Awaitable, Callable, Set

from msgspec.structs import replace

from dropfour_protocol.accounts import SetAccount
from dropfour_protocol.messages import Kind
from dropfour_protocol.names import BadName, check_name, name_key
from dropfour_server.records import Registration
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import REMOVED_HASH, Accounts, checked, hashed, one_at_a_time

_Move = Callable[[Registration, Registration], Awaitable[None]]


class AccountChanges:
    def __init__(self, accounts: Accounts) -> None:
        self.accounts = accounts

    @one_at_a_time
    async def change(self, wanted: SetAccount) -> None:
        player = self._unremoved(wanted.name)
        if self.accounts.id_of(player.name) is None:
            raise Refusal("name_taken", f"{player.name} is the house's, and has no account")
        old = self.accounts.of(player)
        days = old.extra_days if wanted.extra_days is None else wanted.extra_days
        new = replace(old, most_bots=wanted.most_bots or old.most_bots, extra_days=days)
        issued = player.issued if wanted.issued is None else wanted.issued
        await self.accounts.save_account(old, new, replace(player, issued=issued))

    @one_at_a_time
    async def set_registration(self, is_open: bool) -> None:
        await self.accounts.save_registration(is_open)

    @one_at_a_time
    async def issue(self, name: str, token: str, kind: Kind, *, issued: bool = True) -> None:
        name, token = checked(name, token)
        known = self.accounts.find(name)
        if self.accounts.is_house(name) or (known and known.token_hash != hashed(token)):
            raise Refusal("name_taken", f"the name {name} is taken")
        if not known:
            self.accounts.refuse_lookalike(name, "name_taken")
        player = known or Registration(name, kind, hashed(token))
        await self.accounts.save(replace(player, issued=issued or player.issued))

    @one_at_a_time
    async def reset_token(self, name: str, token: str) -> list[Registration]:
        """Return the players whose token this changes, which are all of the account's."""
        name, token = checked(name, token)
        if self.accounts.is_house(name):
            raise Refusal("name_taken", f"{name} is a house bot, and uses the operator's token")
        old = self.accounts.of(player := self._unremoved(name))
        owned = [player] if self.accounts.is_the_houses(old) else self.accounts.players_of(old)
        changed = [replace(one, token_hash=hashed(token)) for one in owned]
        await self.accounts.save_account(old, replace(old, token_hash=hashed(token)), *changed)
        return changed

    @one_at_a_time
    async def set_banned(self, name: str, banned: bool) -> None:
        await self.accounts.save(replace(self._unremoved(name), banned=banned))

    @one_at_a_time
    async def set_voided(self, name: str, voided: bool, then: Callable[[Set[str]], None]) -> None:
        await self.accounts.save(replace(self.accounts.named(name), voided=voided))
        then(self.accounts.voided())

    @one_at_a_time
    async def rename(self, name: str, new_name: str, move: _Move) -> Registration:
        """Check a new name, and have `move` store it and call `Accounts.note_move`."""
        old = self._unremoved(name)
        try:
            new_name = check_name(new_name)
        except BadName as error:
            raise Refusal("name_taken", str(error)) from error
        if (
            new_name == old.name
            or self.accounts.is_house(new_name)
            or self.accounts.find(new_name) not in (None, old)
        ):
            raise Refusal("name_taken", f"the name {new_name} is taken")
        self.accounts.refuse_lookalike(new_name, "name_taken", own=old.name)
        former = f"{old.former_names}{name_key(old.name)}\n"
        return await self._move(old, replace(old, name=new_name, former_names=former), move)

    @one_at_a_time
    async def remove(self, name: str, move: _Move) -> Registration:
        old = self._unremoved(name)
        free = next(
            f"Removed {n}" for n in itertools.count(1) if not self.accounts.find(f"Removed {n}")
        )
        return await self._move(
            old, Registration(free, old.kind, REMOVED_HASH, True, old.voided), move
        )

    def _unremoved(self, name: str) -> Registration:
        player = self.accounts.named(name)
        if player.token_hash == REMOVED_HASH:
            raise Refusal("unknown_player", f"{player.name} is only a removed player's games")
        return player

    async def _move(self, old: Registration, new: Registration, move: _Move) -> Registration:
        if self.accounts.is_house(old.name):
            raise Refusal("name_taken", f"{old.name} is a house bot, and keeps its name")
        self.accounts.moving = name_key(old.name), name_key(new.name)
        try:
            await move(old, new)
        finally:
            self.accounts.moving = ()
        return new
