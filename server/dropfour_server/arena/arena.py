"""Joins the parts: players arrive, book games, play them, and hear the results."""

import itertools
from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from math import inf
from random import Random
from typing import Any, get_args

from dropfour_protocol import Board, coaching
from dropfour_protocol import messages as wire
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.safety import printable
from dropfour_server import limits
from dropfour_server.arena.analysis.analysis_queue import AnalysisQueue
from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import CHALLENGES, Booking, Bookings, Source
from dropfour_server.arena.games.challenge_limits import ChallengeLimits
from dropfour_server.arena.games.return_games import ReturnGames
from dropfour_server.arena.games.sittings import Sittings
from dropfour_server.arena.games.take_backs import TakeBacks
from dropfour_server.arena.hosted.bots import HostedBots
from dropfour_server.arena.hosted.jobs import HostingJobs
from dropfour_server.arena.hosted.ladder import HostedLadder
from dropfour_server.arena.hosted.trials import Trials
from dropfour_server.arena.pairing.challenges import Challenges
from dropfour_server.arena.pairing.invitations import Invitations
from dropfour_server.arena.pairing.live_events import LiveEvents
from dropfour_server.arena.pairing.matchmaker import Matchmaker
from dropfour_server.arena.pairing.notices import Notices
from dropfour_server.arena.pairing.scheduled_games import ScheduledGames
from dropfour_server.arena.peers import Peer, Player, PlayerIndex
from dropfour_server.clock import Clock
from dropfour_server.records import FinishedGame, GameSnapshot, Registration
from dropfour_server.referee import GameState
from dropfour_server.refusal import Refusal

_PAIRING_INTERVAL_MS = 50
_RECENT_GAMES = 20

_Handler = Callable[[Peer, Any], None]


class Arena:
    def __init__(
        self,
        now_ms: Callable[[], float],
        *,
        grace_ms: int,
        is_registered: Callable[[str], bool],
        rng: Random,
        rules: Rules = STANDARD,
    ) -> None:
        self.rules = rules
        self._now_ms = now_ms
        self._grace_ms = grace_ms
        self._rng = rng
        # A new prefix for each run keeps ids unique, and counting keeps their index compact.
        self._game_ids = map(f"{rng.getrandbits(40):010x}-{{}}".format, itertools.count(1))
        self._next_pairing_ms = 0.0
        self.players = PlayerIndex()
        self.active_games = ActiveGames(now_ms)
        self.sittings = Sittings(now_ms)
        seekers: dict[Player, None] = {}
        self._limits = ChallengeLimits(self.active_games, seekers)
        self.bookings = Bookings(self._start, self._limits.admits)
        self._return_games = ReturnGames(self.active_games, self._start)
        self.scheduled_games = ScheduledGames(self.players, self.bookings, rules)
        self._challenges = Challenges(
            self.players, self.bookings, self.active_games, is_registered, rules
        )
        self.hosted = HostedBots(self.players, now_ms, self._note_hosted)
        self.hosting_jobs = HostingJobs(
            self.hosted,
            self.players,
            self.bookings,
            self._limits,
            self.active_games,
            self._return_games,
            self._start,
            now_ms,
        )
        self.trials = Trials(self.hosted, self.hosting_jobs, now_ms)
        hosted = HostedLadder(self.hosted, self.hosting_jobs)
        self.matchmaker = Matchmaker(
            self.bookings, self._challenges, self._limits, hosted, seekers, now_ms, rng, rules
        )
        self._notices = Notices(
            self.active_games, self.bookings, self.matchmaker, self._limits, self._return_games
        )
        self._invitations = Invitations(
            self.bookings, self._challenges, now_ms, self._game_ids.__next__
        )
        self.events = LiveEvents(
            self.players,
            self.bookings,
            self.active_games,
            self.hosted,
            lambda: self.matchmaker.ratings.in_order(),
            rng,
            rules,
        )
        self.analysis = AnalysisQueue(self.active_games, now_ms, rules)
        self._take_backs = take_backs = TakeBacks(self.active_games)
        self.recent: deque[wire.GameRecord] = deque(maxlen=_RECENT_GAMES)
        self.handlers: dict[type[wire.ToServer], _Handler] = {
            wire.Move: self.active_games.move,
            wire.Resign: self.active_games.resign,
            wire.Ready: self._ready,
            wire.Describe: self._describe,
            wire.Seek: self._asking_for_a_game(self.matchmaker.seek),
            wire.Challenge: self._asking_for_a_game(self._challenges.challenge),
            wire.Accept: self._challenges.accept,
            wire.Decline: self._challenges.decline,
            wire.Invite: self._invitations.invite,
            wire.GetInvitation: self._invitations.show,
            wire.AcceptInvitation: self._invitations.accept,
            wire.Cancel: self._cancel,
            wire.Discard: self._discard,
            wire.Unwatch: self.active_games.unwatch,
            coaching.Abort: self.active_games.abort,
            coaching.TakeBack: take_backs.ask,
            coaching.AnswerTakeBack: take_backs.answer,
            coaching.GetHint: self.analysis.hint,
            **dict.fromkeys(get_args(coaching.Question), self.analysis.ask),
            coaching.TakeJobs: self.analysis.take_jobs,
            coaching.JobDone: self.analysis.job_done,
        }

    def restore(self, games: Iterable[GameSnapshot]) -> None:
        for saved in games:
            first, second = map(self.players.named, saved.terms.players)
            self._limits.note(
                active := self.active_games.restore(saved, (first, second), self.rules)
            )
            if saved.terms.invitation:
                self._invitations.note_taken(saved.terms.invitation)
            if first.is_hosted or second.is_hosted:  # What it had in mind went with its process.
                self.active_games.call_off(active)

    def join(self, peer: Peer, account: Registration | None, hello: wire.Hello) -> None:
        """Welcome a peer whose token has been checked. With no account, it is a spectator."""
        if account is not None:
            self.hosting_jobs.refuse_if_hosted(account.name)
        self._welcome(peer, account.name if account else None)
        if account is None:
            return
        peer.is_shared = hello.shared and account.kind == "human"
        player = self.players.named(account.name)
        self._make_room(player, peer)
        player.name, player.kind = account.name, account.kind
        version = "" if player.is_human else ascii(str(hello.version or ""))[1:-1]
        if version != player.version:
            player.version, player.ladder_due_ms = version, 0
        player.learns = hello.learns or player.is_human
        player.slots = hello.slots
        player.sends_ready = hello.sends_ready
        player.forfeits_in_a_row = 0
        self.players.attach(player, peer)
        self.active_games.welcome_back(player)
        self._take_backs.remind(peer)
        if player.pending != wire.Pending():
            peer.send(player.pending)
        if player.other_peers:
            for offer in self._challenges.offers_to(player):
                peer.send(offer)
        self._fill([player])

    def join_hosted(self, peer: Peer, bot: Player) -> None:
        """Welcome a worker whose ticket has been checked."""
        self._welcome(peer, bot.name)
        self.hosting_jobs.arrive(bot, peer)
        self._fill([bot])

    def leave(self, peer: Peer) -> None:
        peer.has_left = True
        self.hosting_jobs.note_departure(peer)
        self._withdraw(peer)
        self.analysis.leave(peer)
        for game_id in list(peer.watching):
            self.active_games.unwatch(peer, wire.Unwatch(game_id))
        if (player := peer.player) is not None:
            self.players.detach(player, peer)
        if player is not None and player.peer is None:
            self.active_games.note_absence(player)
            self._drop_challenges_to(player)
            if player.is_hosted:
                self.hosted.update(player)

    def expel(self, name: str, refusal: Refusal) -> None:
        player = self.players.find(name)
        while player is not None and not player.host_clock and (peer := player.peer) is not None:
            self.leave(peer)
            peer.send(refusal.error)

    def ban(self, name: str) -> None:
        self.expel(name, Refusal("banned", f"{name} is banned from this server"))
        if player := self.players.find(name):
            player.away_since_ms = -inf  # Nobody need wait for it.
            self.active_games.abandon_all(player)
        self.events.withdraw_everywhere(name)

    def release(self, name: str, refusal: Refusal) -> bool:
        """Call off all that a name is part of. Say whether no game of its is left to commit."""
        self.expel(name, refusal)
        self.events.stop_calling(name)
        self.recent = deque((one for one in self.recent if name not in one.players), _RECENT_GAMES)
        player = self.players.named(name)
        self.hosting_jobs.unload(player)
        self._invitations.withdraw(player)
        self.sittings.forget(player)
        self._drop_challenges_to(player)
        self.bookings.withdraw_for(player, *Source)
        self._return_games.cancel(player)
        for active in self.active_games.running(player):
            self.active_games.call_off(active)
        return not self.active_games.is_playing(player)

    def tick(self, now_ms: float) -> None:
        self.active_games.enforce_deadlines(now_ms)
        if now_ms >= self._next_pairing_ms:
            self._next_pairing_ms = now_ms + _PAIRING_INTERVAL_MS
            self._invitations.tick(now_ms)
            if not self.bookings.paused:
                self._return_games.start_due(now_ms)
            with_time = self._limits.tick(now_ms) + self.active_games.aborts.tick(now_ms)
            self._keep_uploads_in_events()  # Before an event that has just begun calls a game.
            self.events.tick(now_ms)
            self._keep_uploads_in_events()
            self.hosted.tick(now_ms)
            self.trials.start_due()
            self.hosting_jobs.tick(now_ms)
            # The ladder chooses first, or challenges could take every moment that it was offered.
            self.matchmaker.pair(now_ms)
            self.bookings.fill_all(with_time)
            self._notices.tick(now_ms)
            self.analysis.tick(now_ms)

    def announce(self, games: Sequence[FinishedGame]) -> None:
        """Call this only once the games are committed."""
        freed: dict[Player, None] = {}
        for finished in games:
            record = finished.record
            # First, so that a person knows that a game is only paused by the time that it ends.
            self.sittings.note_end(self.active_games.by_id[record.game], record)
            active = self.active_games.announce(record)
            self._take_backs.forget(active)
            self.scheduled_games.report(record)
            counts = record.reason != "aborted"
            if counts:
                self.recent.append(record)
            if counts and active.from_ladder:
                self.matchmaker.note_pace(active, record)
            if counts and active.terms.opens_pair and self.hosting_jobs.can_play_on(active):
                self._return_games.follow(active, self._now_ms())
            for seat, player in enumerate(active.players):
                freed[player] = None
                if player.is_human:
                    self._challenges.tell_challengers(player)
                if counts and player in active.hosted:
                    self.hosting_jobs.note_result(player, seat, record)
                elif counts and active.from_ladder:
                    self.matchmaker.note_result(player, seat, record)
        self.events.count(game.record for game in games if game.terms.event)
        self._fill(freed)

    def _welcome(self, peer: Peer, name: str | None) -> None:
        uploads = self.hosted.is_enabled
        peer.send(wire.Welcome(wire.PROTOCOL, name, peer.is_operator, self.rules, uploads))

    def _fill(self, players: Collection[Player]) -> None:
        if not self.bookings.paused:
            self._return_games.start_due(self._now_ms(), players)
        self.bookings.fill_all(players)

    def _keep_uploads_in_events(self) -> None:
        """An author's own connection could play in the upload's place, with any help."""
        self.hosted.keep_for_events(bots := self.events.hosted_bots())
        for bot in bots:
            if bot.peer is not None:
                self.expel(bot.name, Refusal("replaced", f"an event plays {bot.name}'s upload"))

    def _note_hosted(self, bot: Player) -> None:
        if bot.name in self.players.online:
            self.matchmaker.seek_hosted(bot)
        else:
            self.matchmaker.withdraw(bot)
            self._drop_challenges_to(bot)

    def _drop_challenges_to(self, player: Player) -> None:
        lapsed = self.bookings.withdraw_for(player, *CHALLENGES)
        for booking in lapsed + self._challenges.withdraw_offers_to(player):
            booking.refuse("offline", f"{player.name} has left")

    def _make_room(self, player: Player, newcomer: Peer) -> None:
        """A login replaces the others, unless both sides share the name."""
        replaced = Refusal("replaced", f"{player.name} has logged in elsewhere")
        if not (newcomer.is_shared and player.peer and player.peer.is_shared):
            self.expel(player.name, replaced)
        elif 1 + len(player.other_peers) >= limits.SHARED_CONNECTIONS:
            self.leave(oldest := player.other_peers[0])
            oldest.send(replaced.error)

    def _start(self, booking: Booking) -> ActiveGame:
        first, second = booking.players
        opening = booking.opening or Board(rules=self.rules)
        seed = self._rng.getrandbits(63) if booking.seed is None else booking.seed
        clocks = (
            Clock.start(booking.control_for(first), self._grace_ms),
            Clock.start(booking.control_for(second), self._grace_ms),
        )
        game = GameState.begin(
            booking.game or next(self._game_ids), opening, clocks, self._now_ms()
        )
        self.sittings.resume(booking)
        terms = booking.terms(seed, self.sittings.score_for(booking))
        active = ActiveGame(game, terms, booking.players)
        self._limits.note(active)
        self.active_games.open(active)
        for player in booking.players:
            if player.is_human and not player.is_free:
                self.matchmaker.withdraw(player)
                self._challenges.withdraw_offers_by(player)
                self._challenges.tell_challengers(player)
        return active

    def _describe(self, peer: Peer, description: wire.Describe) -> None:
        """Only the house may, since anyone else could put any text on a public page."""
        peer.require_operator()
        peer.playing().about = printable(description.text)

    def _ready(self, peer: Peer, ready: wire.Ready) -> None:
        player = peer.playing()
        if ready.game in player.games and ready.game in self.active_games.by_id:
            raise Refusal("game_running", "send ready after the game's end", ready.game)
        player.games.discard(ready.game)
        player.ready_at_ms = self._now_ms()
        self._fill([player])

    def _cancel(self, peer: Peer, cancel: wire.Cancel) -> None:
        if peer.player is not None:
            peer.player.bring_forward(peer)
            if not cancel.keep_invitation:
                self._invitations.withdraw(peer.player)
        self._withdraw(peer)

    def _discard(self, peer: Peer, discard: wire.Discard) -> None:
        if discard.what == "invitation":
            self._invitations.withdraw(peer.playing())
        else:
            self.sittings.discard(peer.playing())

    def _withdraw(self, peer: Peer) -> None:
        """Take back what this connection has asked for."""
        self.scheduled_games.forget(peer, self.bookings.withdraw_owned(peer))
        self._invitations.stop_waiting(peer)
        if peer.player is not None and peer.player.peer is peer:
            self.matchmaker.withdraw(peer.player)
            self._challenges.withdraw_offers_by(peer.player)

    def _asking_for_a_game(self, handler: _Handler) -> _Handler:
        """The request then lapses when this tab closes, and not when another does."""

        def handle(peer: Peer, request: Any) -> None:
            peer.playing().bring_forward(peer)
            handler(peer, request)
            self.active_games.aborts.explain(peer.playing(), self._now_ms())

        return handle
