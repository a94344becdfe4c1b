"""Runs the live events: rounds follow each other, and each pairing's games are called in turn.

A game's id follows from its pairing, and none is called while its event is unsaved. So whenever the
server is killed, the stored event and the stored games say exactly what has been played.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil, inf
from random import Random

from msgspec.structs import replace

from dropfour_protocol import Board, Rules
from dropfour_protocol import messages as wire
from dropfour_protocol.uploads import Hosted
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import Booking, Bookings, Source
from dropfour_server.arena.hosted.bots import HostedBots
from dropfour_server.arena.pairing.event_games import EventGames
from dropfour_server.arena.peers import Player, PlayerIndex
from dropfour_server.clock import TimeControl, requested_control
from dropfour_server.events.competition import Meeting
from dropfour_server.events.live_event import LiveEvent
from dropfour_server.refusal import Refusal


class LiveEvents:
    def __init__(
        self,
        players: PlayerIndex,
        bookings: Bookings,
        active_games: ActiveGames,
        hosted: HostedBots,
        ladder: Callable[[], Sequence[str]],
        rng: Random,
        rules: Rules,
    ) -> None:
        self._players = players
        self._active_games = active_games
        self._games = EventGames(bookings, active_games)
        self._hosted = hosted
        self._ladder = ladder
        self._rng = rng
        self._rules = rules
        self.by_number: dict[int, LiveEvent] = {}
        self.unsaved: dict[int, int] = {}  # How many changes each has had since it was saved.
        self.suspended: set[str] = set()
        self._views: dict[int, wire.Event] = {}
        self._pauses: dict[object, float] = {}
        self._now_ms = 0.0  # At the latest tick.

    def find(self, number: int) -> LiveEvent:
        if event := self.by_number.get(number):
            return event
        raise Refusal("unknown_event", f"there is no event {number}")

    def view(self, event: LiveEvent) -> wire.Event:
        if event.number not in self._views:
            last = len(event.competition.rounds)
            first = 1 if event.terms.format == "knockout" else max(last, 1)
            rounds = (event.pairings(n, self._active_games.by_id) for n in range(first, last + 1))
            self._views[event.number] = wire.Event(event.summary(), event.rows(), tuple(rounds))
        view = self._views[event.number]
        if event.state not in ("open", "running"):
            return view
        return replace(view, absent=tuple(self._absent(event)), breaks=tuple(self._breaks(event)))

    def _absent(self, event: LiveEvent) -> Iterator[wire.Absence]:
        awaited: dict[Player, float | None] = {}
        for game_id, _ in event.due():
            if game_id not in self._active_games.by_id:
                awaited |= self._games.awaited(game_id)
        for name, entrant in event.still_in():
            player = self._players.named(name)
            if player in awaited:
                due_ms = awaited[player]
                seconds = None if due_ms is None else self._seconds_until(due_ms)
                yield wire.Absence(name, self._why_absent(player, entrant.kind), True, seconds)
            elif player.peer is None and not player.is_hosted:
                yield wire.Absence(name, self._why_absent(player, entrant.kind))

    def _why_absent(self, player: Player, kind: wire.Kind) -> str:
        if player.peer is not None:
            return "is in another game" if player.games else "is not ready"
        if player.is_hosted:
            return "is not loaded yet"
        if self._hosted[player].resting:
            return "is resting after its failures"
        if self._hosted.is_enabled and kind == "bot":
            return "is not connected, and has no upload in play"
        return "is not connected"

    def _breaks(self, event: LiveEvent) -> Iterator[wire.Break]:
        if event.number in self._pauses:
            yield wire.Break((), self._seconds_until(self._pauses[event.number]))
        for game_id, meeting in event.due():
            if game_id in self._pauses:
                seconds = self._seconds_until(self._pauses[game_id])
                yield wire.Break(event.competition.names(meeting), seconds)

    def _seconds_until(self, ms: float) -> int:
        return max(0, ceil((ms - self._now_ms) / 1000))

    # Changes

    def create(self, terms: wire.EventTerms) -> LiveEvent:
        requested_control(terms.move_ms, terms.bank_ms)
        if not (terms.title.isprintable() and terms.title.strip()):
            raise Refusal("bad_event", "an event's title is one line of printable text")
        number = max(self.by_number, default=0) + 1
        event = self.by_number[number] = LiveEvent.create(number, terms, self._rng.getrandbits(63))
        self.note_change(event)
        return event

    def start(self, event: LiveEvent) -> None:
        event.begin(self._ladder())
        for seed, name in enumerate(event.names):
            if upload := self._hosted[self._players.named(name)].upload:
                event.uploads[seed] = upload.version, upload.key
        self.note_change(event)

    def cancel(self, event: LiveEvent) -> None:
        event.require_state("open", "running")
        for game_id, _ in event.due():
            self._games.forget(game_id)
            if (active := self._active_games.by_id.get(game_id)) and active.game.outcome is None:
                self._active_games.call_off(active)
        event.state = "cancelled"
        self.note_change(event)

    def withdraw_everywhere(self, name: str) -> None:
        for event in self._with(name):
            event.withdraw(name)
            self.note_change(event)

    def rename(self, name: str, new_name: str) -> None:
        for event in self._with(name):
            event.rename(name, new_name)
            self.note_change(event)

    def stop_calling(self, name: str) -> None:
        """Until it is taken out of `suspended`."""
        self.suspended.add(name)
        for event, game_id, meeting in self.due():
            if name in event.competition.names(meeting):
                self._games.forget(game_id)

    def note_change(self, event: LiveEvent) -> None:
        self.unsaved[event.number] = self.unsaved.get(event.number, 0) + 1
        self._views.pop(event.number, None)

    # Playing

    def due(self) -> Iterator[tuple[LiveEvent, str, Meeting]]:
        return ((event, *game) for event in self.by_number.values() for game in event.due())

    def count(self, records: Iterable[wire.GameRecord]) -> None:
        """Call this only once the games are committed."""
        by_id = {record.game: record for record in records}
        for event, game_id, meeting in list(self.due()) if by_id else ():
            if record := by_id.get(game_id):
                self._games.forget(game_id)
                event.count(meeting, record)
                self._views.pop(event.number, None)

    def skip_lost_ids(self) -> None:
        """After a restart. A game that left no trace here may be known to its players."""
        for event, game_id, meeting in list(self.due()):
            if game_id not in self._active_games.by_id:
                meeting.ids_used += 1
                self.note_change(event)

    def tick(self, now_ms: float) -> None:
        self._now_ms = now_ms
        for event in self.by_number.values():
            if event.state == "running":
                self._advance(event, now_ms)
            elif event.state == "open" and time.time() >= (event.terms.starts_at or inf):
                (self.start if len(event.names) > 1 else self.cancel)(event)
        self._games.reserve(self._bots_playing())

    def _advance(self, event: LiveEvent, now_ms: float) -> None:
        competition, due = event.competition, list(event.due())
        is_last = len(competition.rounds) == competition.length
        if not due and (is_last or self._has_paused(event.number, event, now_ms)):
            event.pair_next()
            self.note_change(event)
        for game_id, meeting in due:
            if game_id in self._active_games.by_id:
                if game_id in self._games:
                    self._games.forget(game_id)
                    self._views.pop(event.number, None)
                continue
            if not self.suspended.isdisjoint(competition.names(meeting)):
                continue
            for player in self._games.no_shows(game_id, now_ms) if game_id in self._games else ():
                event.note_no_show(player.name)
                player.send(wire.Waiting("event", f"You missed your game in {event.terms.title}"))
            if event.forfeit(meeting):
                self._games.forget(game_id)
                self.note_change(event)
            elif game_id not in self._games and event.number not in self.unsaved:
                needs_pause = bool(meeting.points) and event.has_person(meeting)
                if not needs_pause or self._has_paused(game_id, event, now_ms):
                    booking = self._booking(event, game_id, meeting)
                    self._games.call(booking, event.terms.title, now_ms + event.terms.wait_ms)

    def _has_paused(self, key: object, event: LiveEvent, now_ms: float) -> bool:
        if is_over := now_ms >= self._pauses.setdefault(key, now_ms + event.terms.pause_ms):
            del self._pauses[key]
        return is_over

    def _booking(self, event: LiveEvent, game_id: str, meeting: Meeting) -> Booking:
        names = meeting.seated(event.competition.names(meeting), len(meeting.points))
        return Booking(
            (self._players.named(names[0]), self._players.named(names[1])),
            Source.EVENT,
            control=TimeControl(event.terms.move_ms, event.terms.bank_ms),
            opening=Board.after(event.opening(meeting, self._rules), self._rules),
            game=game_id,
            seed=event.seed(meeting),
            event=event.number,
            uploads=self._uploads(event, meeting.seeds),
        )

    def _bots_playing(self) -> Iterator[Player]:
        """Between rounds too, or each round would wait for the ladder's games to end."""
        for event in (event for event in self.by_number.values() if event.state == "running"):
            for name, entrant in event.still_in():
                if entrant.kind == "bot":
                    yield self._players.named(name)

    def hosted_bots(self) -> set[Player]:
        """Those that still play an upload in a running event."""
        bots: set[Player] = set()
        for event in self.by_number.values():
            if event.state == "running" and event.uploads:
                out = event.competition.knocked_out()
                seeds = (s for s in event.uploads if not (event.entrants[s].withdrawn or s in out))
                bots.update(self._uploads(event, seeds))
        return bots

    def versions_of(self, name: str) -> set[int]:
        """The versions of a bot that running events need."""
        seeds = ((e, e.names.index(name)) for e in self._with(name) if e.state == "running")
        return {event.uploads[seed][0] for event, seed in seeds if seed in event.uploads}

    def _uploads(self, event: LiveEvent, seeds: Iterable[int]) -> dict[Player, Hosted]:
        return {
            self._players.named(event.names[seed]): Hosted(event.names[seed], *event.uploads[seed])
            for seed in seeds
            if seed in event.uploads
        }

    def _with(self, name: str) -> list[LiveEvent]:
        return [event for event in self.by_number.values() if name in event.names]
