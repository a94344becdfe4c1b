"""Who may come in: logins, new names and the join link."""

import hmac
import itertools
import logging
import time
from collections import Counter

from msgspec.structs import replace

from dropfour_protocol.messages import PROTOCOL, Hello, Kind
from dropfour_protocol.names import MAX_NAME_LENGTH, SPARRING_NAMES, check_name, name_key
from dropfour_server import limits
from dropfour_server.records import Account, Registration
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import (
    HOUSE_HASH,
    Accounts,
    checked,
    checked_token,
    hashed,
    one_at_a_time,
)

log = logging.getLogger(__name__)

_HOUR = 3600


class Entrance:
    def __init__(self, accounts: Accounts) -> None:
        self.accounts = accounts
        self._new_names: Counter[str | None] = Counter()
        self._new_names_since = time.monotonic()

    async def sign_in(self, hello: Hello, address: str | None) -> Registration | None:
        """As `admit`, but a person may give just their token, or their own bot's name with it."""
        accounts = self.accounts
        token, named = hello.token or "", accounts.find(hello.name or "")
        names_own_bot = named is not None and named.kind == "bot" and accounts.owns(token, named)
        is_by_token = bool(token) and (hello.name is None or names_own_bot)
        if hello.kind == "human" and is_by_token and not accounts.is_operator(token):
            person = accounts.person_of(accounts.opened_by(token)) or await self._add_person(token)
            hello = replace(hello, name=person.name)
        return await self.admit(hello, address)

    async def admit(self, hello: Hello, address: str | None) -> Registration | None:
        """Return the player, or None for a spectator. `address` is None for this machine."""
        if hello.protocol != PROTOCOL:
            raise Refusal("unsupported_protocol", f"this server speaks protocol {PROTOCOL} only")
        if hello.name is None:
            return None
        name, token = checked(hello.name, hello.token or "")
        if hello.kind is None:
            raise Refusal("malformed", "a hello with a name needs a `kind`: bot or human")
        name = self.accounts.present_name(name, token)
        if name_key(name) in self.accounts.moving:
            raise Refusal("unavailable", f"the operator is changing {name}; try again shortly")
        self._refuse_house_name(name, token)
        is_house = self.accounts.is_house(name)
        player = self.accounts.find(name) or await self._register(name, hello.kind, token, address)
        if not is_house and not self.accounts.owns(token, player):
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
        name, token = checked(name, token)
        self._refuse_house_name(name, token)
        if not self.accounts.is_operator(token):
            self._require_room(self.accounts.for_token(token), kind)
            self._require_turn(address)
            self.accounts.refuse_lookalike(name, "bad_name")

    @one_at_a_time
    async def join(self, token: str, code: str, address: str | None) -> None:
        if self.accounts.may_upload(account := self.accounts.for_token(checked_token(token))):
            return
        if not hmac.compare_digest(hashed(code), hashed(self.accounts.join_code or "")):
            raise Refusal("not_let_in", "that is not this server's join link; ask its operator")
        if not self.accounts.is_open:
            raise Refusal("not_let_in", "this server is closed; ask its operator for a token")
        self._require_turn(address)
        self._new_names[address] += 1
        await self.accounts.save_account(account, replace(account, joined=True))

    @one_at_a_time
    async def _register(
        self, name: str, kind: Kind, token: str, address: str | None
    ) -> Registration:
        # Someone may have taken the name while we waited.
        if player := self.accounts.find(name):
            return player
        self.require_registrable(name, kind, token, address)
        if address is not None and not self.accounts.is_operator(token):
            self._new_names[address] += 1
        token_hash = HOUSE_HASH if name_key(name) in SPARRING_NAMES else hashed(token)
        await self.accounts.save(player := Registration(name, kind, token_hash))
        log.info("Registered the %s %s", kind, name)
        return player

    @one_at_a_time
    async def _add_person(self, token: str) -> Registration:
        """For an account that has only bots. The name is a stand-in, until they take one."""
        if person := self.accounts.person_of(account := self.accounts.opened_by(token)):
            return person
        bots = self.accounts.players_of(account)
        if banned := next((bot for bot in bots if bot.banned), None):
            raise Refusal("banned", f"{banned.name} is banned from this server")
        stem = bots[0].name if bots else "Guest"
        endings = itertools.chain([" in person"], map(" in person {}".format, itertools.count(2)))
        names = (check_name(stem[: MAX_NAME_LENGTH - len(end)] + end) for end in endings)
        name = next(name for name in names if not self.accounts.find(name))
        await self.accounts.save(person := Registration(name, "human", account.token_hash))
        log.info("Registered the human %s", name)
        return person

    def _require_room(self, account: Account, kind: Kind) -> None:
        if self.accounts.may_add(account, kind):
            return
        if banned := next((one for one in self.accounts.players_of(account) if one.banned), None):
            raise Refusal("banned", f"{banned.name} is banned from this server")
        if self.accounts.issued_to(account) or account.most_bots:
            own = ", ".join(one.name for one in self.accounts.players_of(account, kind))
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
        if self.accounts.is_house(name) and not self.accounts.is_operator(token):
            raise Refusal("bad_token", f"the name {name} is kept for a house bot; choose another")
