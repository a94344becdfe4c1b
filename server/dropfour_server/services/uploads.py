"""What the author of an uploaded bot may ask. The operator may too, except to upload."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import IO, Any

from msgspec.structs import replace

from dropfour_protocol import uploads as wire
from dropfour_protocol.messages import PROTOCOL, Hello, ToServer
from dropfour_protocol.safety import printable
from dropfour_protocol.temporary import describe_temporary_failure, temporary_trouble
from dropfour_protocol.threads import in_thread
from dropfour_server import limits
from dropfour_server.arena import Arena, Peer
from dropfour_server.rating_updater import RatingUpdater
from dropfour_server.records import Account
from dropfour_server.refusal import Refusal, keeping_connection
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.deadline import Deadline
from dropfour_server.services.entrance import Entrance
from dropfour_server.services.hosting import Hosting
from dropfour_server.services.transfers import Transfers
from dropfour_server.store import games, uploads
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

log = logging.getLogger(__name__)

_HOUR = 3600
_SPACE_SECONDS = 10


class Uploads:
    def __init__(
        self,
        arena: Arena,
        accounts: Accounts,
        entrance: Entrance,
        database: Database,
        hosting: Hosting,
        deadline: Deadline,
        rating_updater: RatingUpdater,
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._entrance = entrance
        self._database = database
        self._hosting = hosting
        self._deadline = deadline
        self._rating_updater = rating_updater
        self._changes: dict[str, list[float]] = defaultdict(list)
        self._stored_bytes = 0
        self.temporary_trouble: str | None = None
        self.transfers = Transfers()
        self.handlers: dict[type[ToServer], Callable[[Peer, Any], Awaitable[None]]] = {
            wire.Upload: self._upload,
            wire.UseUpload: self._use,
            wire.GetUploads: self._get_uploads,
            wire.SetNote: self._set_note,
            wire.GetLog: self._get_log,
            wire.GetUpload: self._get_upload,
        }

    async def watch_space(self) -> None:
        """Keep both troubles up to date, so that the operator hears before an author does."""
        while self._arena.hosted.is_enabled:
            with suppress(StorageError):
                self._stored_bytes = await self._database.read(uploads.stored_bytes)
            self.temporary_trouble = await in_thread(temporary_trouble)
            await asyncio.sleep(_SPACE_SECONDS)

    def space_trouble(self) -> str | None:
        if self._stored_bytes > limits.ALL_UPLOADS_BYTES:
            limit = f"{limits.ALL_UPLOADS_BYTES >> 30} GB"
            return f"they fill the limit of {limit}; `admin remove` frees a player's share"
        return "too many are arriving at once" if self.transfers.is_full else None

    async def _upload(self, peer: Peer, piece: wire.Upload) -> None:
        self._hosting.require_enabled()
        try:
            if piece.offset == 0:
                await self._require_uploader(peer, piece)
                self.transfers.begin(peer, piece)
            content = self.transfers.add(peer, piece)
        except OSError as error:
            self.temporary_trouble = describe_temporary_failure(error.strerror)
            log.error("An upload was turned away: %s", self.temporary_trouble)
            why = f"the server's temporary folder cannot take your upload ({error.strerror})"
            raise Refusal("unavailable", f"{why}; tell its operator") from error
        version = await asyncio.shield(self._commit(peer, piece, content)) if content else None
        peer.send(wire.Received(piece.offset + len(piece.data), version))

    async def _require_uploader(self, peer: Peer, first: wire.Upload) -> None:
        """Refuse whoever may not upload, before they take any space."""
        name = self._accounts.present_name(first.name, first.token)
        if self._accounts.find(name):
            name = await self._admit(peer, name, first.token)
        else:
            with keeping_connection():  # It is registered only with its whole upload.
                self._entrance.require_registrable(name, "bot", first.token, peer.address)
        await self._require_share(self._accounts.for_token(first.token), name)
        self._stored_bytes = await self._database.read(uploads.stored_bytes)
        if self._stored_bytes > limits.ALL_UPLOADS_BYTES:
            raise Refusal("limit", "this server has no room for more uploads; tell its operator")

    async def _require_share(self, account: Account, name: str) -> None:
        accounts = self._accounts
        if not accounts.may_upload(account):
            raise Refusal(
                "not_let_in",
                "this server takes uploads only from those that its operator has let in; "
                "ask for a token or for the join link",
            )
        self._deadline.require_time_left(account)
        self._require_turn(account)
        own = [one.name for one in accounts.players_of(account, "bot") if accounts.id_of(one.name)]
        uploaded = await self._database.read(uploads.with_uploads, own)
        if name not in uploaded and len(uploaded) >= accounts.most_bots(account):
            names = ", ".join(sorted(uploaded))
            raise Refusal("limit", f"your account has no room for another bot; upload to {names}")

    async def _commit(self, peer: Peer, last: wire.Upload, content: IO[bytes]) -> int:
        """The last piece must come before the deadline, so none can be kept back until after."""
        with content:
            at, account = time.time(), self._accounts.for_token(last.token)
            name = self._accounts.present_name(last.name, last.token)
            known = self._accounts.find(name)
            await self._require_share(account, known.name if known else name)
            name = await self._admit(peer, name, last.token)
            self._take_turn(account)
            note = _checked_note(last.note)
            upload = await self._hosting.add(name, last.file, content, peer.address, note, at)
        log.info("%s uploaded version %d", name, upload.version)
        return upload.version

    async def _set_note(self, peer: Peer, request: wire.SetNote) -> None:
        name = await self._author(peer, request.name, request.token)
        note = _checked_note(request.note)
        if not await self._database.write(uploads.set_note, name, request.version, note):
            raise Refusal("unknown_version", f"{name} has no version {request.version}")
        peer.send(await self._state(name))

    async def _use(self, peer: Peer, request: wire.UseUpload) -> None:
        name = await self._author(peer, request.name, request.token)
        at, account = time.time(), self._accounts.of(self._accounts.named(name))
        if not peer.is_operator:
            self._deadline.require_time_left(account)
        if request.version is not None:
            self._take_turn(account)
        if not await asyncio.shield(self._hosting.use(name, request.version, at)):
            raise Refusal("unknown_version", f"{name} has no accepted version {request.version}")
        peer.send(await self._state(name))

    async def _get_uploads(self, peer: Peer, request: wire.GetUploads) -> None:
        peer.send(await self._state(await self._author(peer, request.name, request.token)))

    async def _get_log(self, peer: Peer, request: wire.GetLog) -> None:
        name = await self._author(peer, request.name, request.token)
        if request.game is not None:
            text = await self._database.read(uploads.game_log, name, request.game)
        else:
            text = await self._database.read(uploads.trial_log, name, request.version or 0)
        if text is None:
            raise Refusal("unknown_log", f"{name} has no such log; only the latest are kept")
        peer.send(wire.BotLog(text))

    async def _get_upload(self, peer: Peer, request: wire.GetUpload) -> None:
        name = await self._author(peer, request.name, request.token)
        piece = await self._database.read(uploads.piece_at, name, request.version, request.offset)
        if piece is None:
            raise Refusal("unknown_version", f"no file of version {request.version} is kept")
        peer.budget.spend_on_excess(len(piece.data))
        peer.send(piece)

    async def _state(self, name: str) -> wire.Uploads:
        playing, versions = await self._database.read(uploads.versions, name)
        logged = await self._database.read(uploads.logged_games, name)
        ids, hosted = [one.game for one in logged], self._arena.hosted
        records = await self._database.read(games.find, ids, self._arena.rules)
        keys = await self._database.read(uploads.keys, name)
        rated = await self._rating_updater.versions(name)
        for index, one in enumerate(versions):
            if figures := rated.get(keys.get(one.version, "")):
                versions[index] = replace(one, **figures._asdict())
        player, bot = self._accounts.named(name), self._arena.players.named(name)
        account = self._accounts.of(player)
        return wire.Uploads(
            name,
            playing,
            tuple(versions),
            tuple(replace(one, record=records.get(one.game)) for one in logged),
            resting=hosted[bot].resting,
            is_hosting=self._arena.hosting_jobs.host is not None and not self._hosting.trouble(),
            move_ms=hosted.clock.move_ms,
            bank_ms=hosted.clock.bank_ms,
            has_opponent=not all(map(bot.shares_account_with, self._arena.matchmaker.seekers)),
            deadline=self._deadline.of(account),
            is_frozen=self._deadline.has_passed(account),
            is_banned=hosted.is_banned(name),
        )

    async def _author(self, peer: Peer, name: str, token: str) -> str:
        self._hosting.require_enabled()
        account = self._accounts.named(self._accounts.present_name(name, token))
        if peer.is_operator:
            return account.name
        try:
            return await self._admit(peer, name, token)
        except Refusal as refusal:
            if refusal.error.code == "bad_token":  # A login would be told to choose another name.
                refusal.error.message = f"that is not the token of {account.name}"
            raise

    async def _admit(self, peer: Peer, name: str, token: str) -> str:
        with keeping_connection():
            account = await self._entrance.admit(Hello(PROTOCOL, name, token, "bot"), peer.address)
        assert account is not None
        return account.name

    def _require_turn(self, account: Account) -> list[float]:
        times, now = self._changes[account.token_hash], time.monotonic()
        times[:] = [at for at in times if now - at < _HOUR]
        if len(times) >= limits.UPLOADS_PER_HOUR:
            raise Refusal(
                "limit",
                f"an account may change a version {limits.UPLOADS_PER_HOUR} times an hour; "
                f"try again in {(times[0] + _HOUR - now) // 60 + 1:.0f} min",
            )
        return times

    def _take_turn(self, account: Account) -> None:
        self._require_turn(account).append(time.monotonic())


def _checked_note(note: str) -> str:
    return " ".join(printable(note).split())
