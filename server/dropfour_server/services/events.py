"""Requests about events, and keeping the events saved."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from dropfour_protocol import messages as wire
from dropfour_server import limits
from dropfour_server.arena import Arena
from dropfour_server.events.competition import Meeting
from dropfour_server.events.live_event import LiveEvent, most_entrants
from dropfour_server.records import Registration
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.feeds import Feed, Feeds
from dropfour_server.services.peer import ServicePeer
from dropfour_server.store import events, games, thoughts
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

log = logging.getLogger(__name__)

_SAVE_SECONDS = 0.1
_PAST_EVENTS_LISTED = 50


class Events:
    def __init__(self, arena: Arena, accounts: Accounts, database: Database, feeds: Feeds) -> None:
        self._arena = arena
        self._live = arena.events
        self._accounts = accounts
        self._database = database
        self._feeds = feeds
        self._listing = feeds.add(lambda: wire.Events(self.summaries(_PAST_EVENTS_LISTED)))
        self._by_event: dict[int, Feed] = {}
        self.saving = asyncio.Lock()
        self.handlers: dict[type[wire.ToServer], Callable[[ServicePeer, Any], Awaitable[None]]] = {
            wire.GetEvents: self._get_events,
            wire.GetEvent: self._get_event,
            wire.GetEventRound: self._get_round,
            wire.JoinEvent: self._join,
            wire.CreateEvent: self._create,
            wire.StartEvent: self._start,
            wire.CancelEvent: self._cancel,
        }

    async def load(self) -> None:
        """After the running games. An event is saved less often than its results."""
        live = self._live
        live.by_number = {e.number: e for e in await self._database.read(events.load)}
        while played := await self._database.read(
            games.find, [game_id for _, game_id, _ in live.due()], self._arena.rules
        ):
            live.count(played.values())
        live.skip_lost_ids()

    async def keep_saved(self) -> None:
        while True:
            await asyncio.sleep(_SAVE_SECONDS)
            with suppress(StorageError):
                await self._save()

    def summaries(self, past: int) -> tuple[wire.EventSummary, ...]:
        every = [event.summary() for event in self._live.by_number.values()]
        coming = [one for state in ("running", "open") for one in every if one.state == state]
        over = [one for one in reversed(every) if one.state not in ("running", "open")]
        return (*coming, *over[:past])

    # Anyone's requests

    async def _get_events(self, peer: ServicePeer, request: wire.GetEvents) -> None:
        self._listing.request(peer, follow=request.follow)

    async def _get_event(self, peer: ServicePeer, request: wire.GetEvent) -> None:
        event = self._live.find(request.event)
        for feed in self._by_event.values() if request.follow else ():
            feed.forget(peer)
        if event.number not in self._by_event:
            self._by_event[event.number] = self._feeds.add(partial(self._view, event))
        self._by_event[event.number].request(peer, follow=request.follow)

    async def _get_round(self, peer: ServicePeer, request: wire.GetEventRound) -> None:
        event = self._live.find(request.event)
        if not 1 <= request.round <= len(event.competition.rounds):
            raise Refusal("unknown_event", f"event {event.number} has had no round {request.round}")
        pairings = event.pairings(request.round, self._arena.active_games.by_id)
        meetings = event.competition.rounds[request.round - 1]
        ids = [[*meeting.games] for meeting in meetings]
        found = await self._database.read(
            games.find, [game for own in ids for game in own], self._arena.rules
        )
        if request.thoughts:
            fuller = await self._database.read(thoughts.added_to, [*found.values()])
            found |= {record.game: record for record in fuller}
        records = (
            tuple(found.get(game) or _unplayed(event, meeting, n) for n, game in enumerate(own))
            for meeting, own in zip(meetings, ids, strict=True)
        )
        peer.send(wire.EventRound(pairings, tuple(records), event.number, request.round))

    async def _join(self, peer: ServicePeer, request: wire.JoinEvent) -> None:
        event, account = self._changeable(request.event), self._entrant(peer, request)
        if not peer.is_operator:
            peer.budget.spend(limits.JOIN_POINTS)
        if request.leave:
            event.require_state("open", "running")
            event.withdraw(account.name)
        else:
            self._require_no_other_place(event, account.name)
            event.enter(account.name, account.kind)
        self._live.note_change(event)
        await self._confirm(peer, event, f"{account.name} {'left' if request.leave else 'joined'}")

    # The operator's

    async def _create(self, peer: ServicePeer, request: wire.CreateEvent) -> None:
        peer.require_operator()
        self._require_storage()
        bots = self._uploaded_bots(request.terms) if request.enter_all else []
        event = self._live.create(request.terms)
        for name in bots:
            event.enter(name, "bot")
        await self._confirm(peer, event, "Created")

    async def _start(self, peer: ServicePeer, request: wire.StartEvent) -> None:
        peer.require_operator()
        self._live.start(event := self._changeable(request.event))
        await self._confirm(peer, event, "Started")

    async def _cancel(self, peer: ServicePeer, request: wire.CancelEvent) -> None:
        peer.require_operator()
        self._live.cancel(event := self._changeable(request.event))
        await self._confirm(peer, event, "Cancelled")

    def _entrant(self, peer: ServicePeer, request: wire.JoinEvent) -> Registration:
        """Only a name's owner can enter it, so that nobody plays who has not signed up."""
        if request.name is None:
            return self._accounts.named(peer.playing().name)
        name = self._accounts.present_name(request.name, request.token or "")
        account = self._accounts.named(name)
        if peer.is_operator and (request.leave or self._accounts.is_house(account.name)):
            return account
        if not self._accounts.owns(request.token or "", account):
            raise Refusal("not_a_player", f"that is not the token of {account.name}")
        if account.banned:
            raise Refusal("event_closed", f"this server has banned {account.name}")
        return account

    def _require_no_other_place(self, event: LiveEvent, name: str) -> None:
        """With two places, an account could fill an event or give games to itself."""
        if name in event.names or (own := self._accounts.id_of(name)) is None:
            return
        if other := next((one for one in event.names if self._accounts.id_of(one) == own), None):
            raise Refusal("event_closed", f"an account has one place, and {other} has yours")

    def _uploaded_bots(self, terms: wire.EventTerms) -> list[str]:
        if terms.only == "human":
            raise Refusal("bad_event", "an event for people cannot take the uploaded bots")
        players = (self._arena.players.find(one.name) for one in self._accounts.everyone())
        bots = [
            one.name for one in players if one and one.is_hosted and self._arena.hosted[one].upload
        ]
        if len(bots) > (most := most_entrants(terms)):
            cure = "; a Swiss or a knockout takes more" * (most < limits.EVENT_ENTRANTS)
            raise Refusal("bad_event", f"{len(bots)} bots can play, and it takes {most}{cure}")
        return bots

    def _changeable(self, number: int) -> LiveEvent:
        self._require_storage()
        return self._live.find(number)

    def _require_storage(self) -> None:
        if trouble := self._database.trouble:
            raise self._database.damage or StorageError(trouble)

    async def _confirm(self, peer: ServicePeer, event: LiveEvent, what: str) -> None:
        await asyncio.shield(self._save())
        log.info("%s event %d", what, event.number)
        peer.send(self._view(event))

    def _view(self, event: LiveEvent) -> wire.Event:
        view, accounts = self._live.view(event), self._accounts
        owners = (accounts.issued_to(accounts.of(accounts.named(row.name))) for row in view.rows)
        rows = (replace(row, issued_to=one) for row, one in zip(view.rows, owners, strict=True))
        return replace(view, rows=tuple(rows))

    async def _save(self) -> None:
        async with self.saving:
            unsaved = self._live.unsaved
            if changes := dict(unsaved):
                states = {n: events.encode(self._live.by_number[n]) for n in changes}
                await self._database.write(events.save, states)
                for number in changes:
                    if unsaved[number] == changes[number]:
                        del unsaved[number]


def _unplayed(event: LiveEvent, meeting: Meeting, game: int) -> wire.GameRecord:
    players = meeting.seated(event.competition.names(meeting), game)
    points = meeting.seated(meeting.points[game], game)
    return wire.GameRecord("", players, (), points.index(1) if any(points) else None, "unplayed")
