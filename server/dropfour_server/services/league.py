"""Requests about an account, from its owner; and about all of them, from the operator."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any

from dropfour_protocol import accounts as wire
from dropfour_protocol.messages import Done, ToServer
from dropfour_protocol.threads import in_thread
from dropfour_server import limits
from dropfour_server.arena import Peer
from dropfour_server.records import Registration
from dropfour_server.refusal import keeping_connection
from dropfour_server.services.account_changes import AccountChanges
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.deadline import Deadline
from dropfour_server.services.entrance import Entrance
from dropfour_server.services.renaming import Renaming
from dropfour_server.store import uploads, version_changes
from dropfour_server.store.database import Database

log = logging.getLogger(__name__)


class League:
    def __init__(
        self,
        accounts: Accounts,
        entrance: Entrance,
        database: Database,
        deadline: Deadline,
        renaming: Renaming,
    ) -> None:
        self._accounts = accounts
        self._entrance = entrance
        self._changes = AccountChanges(accounts)
        self._database = database
        self._deadline = deadline
        self._renaming = renaming
        self.url = ""  # What browsers open, once the port is known.
        self.handlers: dict[type[ToServer], Callable[[Peer, Any], Awaitable[None]]] = {
            wire.GetAccount: self._get_account,
            wire.UseJoinCode: self._use_join_code,
            wire.TakeName: self._take_name,
            wire.GetQr: self._get_qr,
            wire.GetLeague: self._get_league,
            wire.Freeze: self._freeze,
            wire.SetAccount: self._set_account,
        }

    def join_link(self) -> str | None:
        code = self._accounts.join_code
        return wire.join_link(self.url, code) if code and self._accounts.is_open else None

    # An owner's requests

    async def _get_account(self, peer: Peer, request: wire.GetAccount) -> None:
        with keeping_connection():
            if not self._accounts.is_operator(request.token):
                self._accounts.opened_by(request.token)
            peer.send(self._state(request.token))

    async def _use_join_code(self, peer: Peer, request: wire.UseJoinCode) -> None:
        peer.budget.spend(limits.JOIN_POINTS)
        with keeping_connection():
            await self._entrance.join(request.token, request.code, peer.address)
            peer.send(self._state(request.token))

    async def _take_name(self, peer: Peer, request: wire.TakeName) -> None:
        peer.budget.spend(limits.JOIN_POINTS)
        with keeping_connection():
            await self._renaming.take_name(peer, request.token, request.name)
            peer.send(self._state(request.token))

    async def _get_qr(self, peer: Peer, request: wire.GetQr) -> None:
        peer.budget.spend(limits.JOIN_POINTS)
        peer.send(wire.Qr(await in_thread(lambda: _qr_rows(request.text))))

    def _state(self, token: str) -> wire.AccountState:
        accounts = self._accounts
        account = accounts.for_token(token)
        person = accounts.person_of(account)
        return wire.AccountState(
            person.name if person else None,
            tuple(one.name for one in accounts.players_of(account, "bot")),
            accounts.issued_to(account),
            may_upload=accounts.may_upload(account),
            may_add_bot=accounts.may_add(account, "bot"),
            may_take_name=accounts.may_take_name(account),
            deadline=self._deadline.of(account),
            is_frozen=self._deadline.has_passed(account),
            people=tuple(one.name for one in accounts.players_of(account, "human")),
            is_operator=accounts.is_operator(token),
        )

    # The operator's

    async def _get_league(self, peer: Peer, request: wire.GetLeague) -> None:
        peer.require_operator()
        accounts, latest = self._accounts, await self._database.read(uploads.latest)

        def is_listed(one: Registration) -> bool:
            if one.kind == "bot":
                return one.issued or one.name in latest
            bots = accounts.players_of(accounts.of(one), "bot")
            return one.issued and not any(map(is_listed, bots))

        listed = [one for one in accounts.everyone() if is_listed(one)]
        page = listed[request.skip : request.skip + limits.STANDINGS_ROWS]
        times = {
            one.name: self._deadline.of(accounts.of(one))
            if request.as_of is None
            else request.as_of
            for one in page
        }
        handed_in = await self._database.read(version_changes.in_play_at, times)
        rows = []
        for one in page:
            person = accounts.person_of(account := accounts.of(one))
            rows.append(
                wire.LeagueRow(
                    one.name,
                    accounts.issued_to(account),
                    person.name if person else None,
                    latest.get(one.name),
                    handed_in[one.name],
                    one.banned,
                    accounts.most_bots(account),
                    account.extra_days,
                )
            )
        peer.send(wire.League(self.url, self.join_link(), self._deadline.at, (*rows,), len(listed)))

    async def _freeze(self, peer: Peer, request: wire.Freeze) -> None:
        peer.require_operator()
        at = time.time() if request.at is None else request.at
        await asyncio.shield(self._deadline.set(None if request.lift else at))
        log.info("The deadline is %s", "lifted" if request.lift else time.ctime(at))
        peer.send(Done())

    async def _set_account(self, peer: Peer, request: wire.SetAccount) -> None:
        peer.require_operator()
        await self._changes.change(request)
        log.info("Changed the account of %s", self._accounts.named(request.name).name)
        peer.send(Done())


def _qr_rows(text: str) -> tuple[str, ...]:
    import segno  # Most servers never draw one, and the import is slow.

    return tuple("".join(map(str, row)) for row in segno.make_qr(text, mask=2).matrix_iter())
