"""Loading hosted bots for the games that are booked, and unloading them afterwards.

A job is one game, or one ladder pair. Its booking waits like any other until the hosting
process has logged the bots in. Only that process can make a bot lose, by resigning for it. If it
falls silent or leaves, the failure is ours and the game is aborted.
"""

import itertools
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from dropfour_protocol import Reason
from dropfour_protocol.messages import GameRecord
from dropfour_protocol.uploads import LONGEST_LOADING_MS, Hosted, Load
from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import CHALLENGES, Booking, Bookings, Source
from dropfour_server.arena.games.challenge_limits import ChallengeLimits
from dropfour_server.arena.games.return_games import READY_MS, ReturnGames
from dropfour_server.arena.hosted.bots import HostedBots
from dropfour_server.arena.hosted.places import PLACES, ChallengePlaces
from dropfour_server.arena.peers import Peer, Player, PlayerIndex
from dropfour_server.refusal import Refusal

LONG_MS = 15_000
_OPPONENT_MS = 10_000
_MOST_WITH_CONNECTED = 2
_FAILURES: dict[str, str] = {
    Reason.TIMEOUT: "ran out of time",
    Reason.ILLEGAL: "played an illegal move",
    Reason.CRASHED: "crashed",
    Reason.ABANDONED: "left its game",
}


@dataclass(eq=False, slots=True)
class _LoadingJob:
    number: int
    booking: Booking
    bots: dict[Player, Hosted]
    began_ms: float
    arrived_ms: float  # They load one after the other.
    loaded_ms: float | None = None
    played_ms: float = 0.0
    last_mover: Player | None = None
    arrived: set[Player] = field(default_factory=set)


class HostingJobs:
    def __init__(
        self,
        hosted: HostedBots,
        players: PlayerIndex,
        bookings: Bookings,
        limits: ChallengeLimits,
        active_games: ActiveGames,
        return_games: ReturnGames,
        start: Callable[[Booking], ActiveGame],
        now_ms: Callable[[], float],
    ) -> None:
        self._hosted = hosted
        self._players = players
        self._bookings = bookings
        self._limits = limits
        self._active_games = active_games
        self._return_games = return_games
        self._places = ChallengePlaces(active_games)
        self._start = start
        self._now_ms = now_ms
        self.host: Peer | None = None
        self.cores = 1
        self.trials = 0  # They take cores too.
        self.numbers = itertools.count(1)
        self._of: dict[Player, _LoadingJob] = {}
        self._by_number: dict[int, _LoadingJob] = {}
        self._cut_short: dict[int, _LoadingJob] = {}

    def set_host(self, host: Peer | None, cores: int = 1) -> None:
        if host is not self.host:
            for job in list(self._by_number.values()):
                self._cut(job)
            self._cut_short.clear()
            self.host = host
            self._hosted.set_host(host is not None)
        self.cores = cores

    # Loading

    def can_load(self, player: Player) -> bool:
        is_idle = player.peer is None and not (player in self._of or player.games)
        return player.is_hosted and self.host is not None and is_idle and not player.games_owed

    def has_ladder_room(self, *, for_connected: bool) -> bool:
        """A pair that takes long makes way for another, and goes on sharing the cores."""
        pairs = [
            job
            for job in self._by_number.values()
            if job.booking.source is Source.LADDER and (len(job.bots) == 1) == for_connected
        ]
        if for_connected:
            return self._has_room() and len(pairs) < _MOST_WITH_CONNECTED
        quick = sum(self._now_ms() - pair.began_ms < LONG_MS for pair in pairs)
        return self._has_room() and quick < self.cores and len(pairs) < 3 * self.cores

    def load_pair(self, booking: Booking) -> None:
        """A pair that cannot begin now must not wait, and keep its bots from other pairs."""
        self._load_for(booking)
        if not any(player in self._of for player in booking.players):
            self._bookings.withdraw(booking)

    def _load_for(self, booking: Booking) -> None:
        """Have its hosted players loaded, if there is room and the game could then start."""
        absent = [player for player in booking.players if not player.is_free]
        if not absent or not all(map(self.can_load, absent)):
            return
        if any(player in self._of for player in booking.players):
            return
        # Challengers must not be able to keep the ladder, or the operator's games, from playing.
        if booking.source in CHALLENGES:
            held = [j.booking for j in self._by_number.values() if j.booking.source in CHALLENGES]
            if not self._places.admits(booking, held, self._now_ms()):
                return
        if not self._has_room():
            return
        job = _LoadingJob(next(self.numbers), booking, {}, self._now_ms(), self._now_ms())
        self._by_number[job.number] = job
        for player in absent:
            upload = booking.uploads.get(player) or self._hosted[player].upload
            assert upload is not None
            job.bots[player] = replace(upload, ticket=secrets.token_hex(16))
            self._of[player] = job
            player.version, player.host_clock = upload.key, self._hosted.clock
            if booking.source in CHALLENGES:
                self._limits.note_loading(player, booking.players[player is booking.players[0]])
        clock = booking.control_for(absent[0])
        assert self.host and clock
        load = Load(job.number, (*job.bots.values(),), clock.move_ms, clock.bank_ms)
        if booking.source is Source.LADDER:
            load.think_ms = clock.move_ms or None
        self.host.answer(load, None)

    def refuse_if_hosted(self, name: str) -> None:
        """Its author may only come back to games that their own connection began."""
        bot = self._players.find(name)
        if bot and (bot.host_clock or (bot.is_hosted and not (bot.games or bot.games_owed))):
            cure = "choose another name, or first run `dropfour uploads withdraw`"
            raise Refusal("bad_name", f"{bot.name} is played by its upload; {cure}")

    def holder_of(self, name: str, ticket: str) -> Player | None:
        player = self._players.find(name)
        if player not in self._of or player in (job := self._of[player]).arrived:
            return None
        is_right = secrets.compare_digest(job.bots[player].ticket.encode(), ticket.encode())
        return player if is_right else None

    def arrive(self, player: Player, peer: Peer) -> None:
        job = self._of[player]
        job.arrived.add(player)
        if len(job.arrived) == len(job.bots):
            job.loaded_ms = self._now_ms()
        peer.player, player.peer, player.sends_ready = player, peer, True
        player.loaded_for, bot = job.booking, self._hosted[player]
        bot.loading_ms = max(bot.loading_ms, self._now_ms() - job.arrived_ms)
        job.arrived_ms = self._now_ms()
        self._active_games.welcome_back(player)

    def fail_to_load(self, number: int, name: str) -> None:
        """A game that was ordered is lost. Any other has not begun, and is dropped."""
        job, player = self._by_number.get(number), self._players.find(name)
        if job is None or player not in job.bots:
            return
        booking = job.booking
        if self._bookings.withdraw(booking):
            if booking.source in (*CHALLENGES, Source.LADDER):
                booking.refuse("offline", f"{player.name} did not load")
            else:
                self._active_games.forfeit(self._start(booking), player, Reason.CRASHED)
        self._hosted.note_failure(player, job.bots[player], "did not load")
        self._end(job)

    # Playing and unloading

    def note_result(self, bot: Player, seat: int, record: GameRecord) -> None:
        """Only the ladder's games count, or a challenger could repeat what makes a bot fail."""
        job = self._of.get(bot)
        if job is None or job.booking.source is not Source.LADDER:
            return
        if record.reason in _FAILURES and record.winner != seat:
            self._hosted.note_failure(bot, job.bots[bot], _FAILURES[record.reason])
        elif len(record.moves) > record.opening + 1:
            self._hosted.note_success(bot)

    def can_play_on(self, first: ActiveGame) -> bool:
        """A worker may be lost between a pair's first game and its announcement."""
        return all(bot.host_clock for bot in first.hosted)

    def note_departure(self, peer: Peer) -> None:
        if peer is self.host:
            self.set_host(None)
        elif peer.player in self._of:
            self._cut(self._of[peer.player])

    def unload(self, bot: Player) -> None:
        if bot in self._of:
            self._cut(self._of[bot])

    def note_lost_worker(self, number: int) -> None:
        if job := self._by_number.get(number):
            self._cut(job)
        if (job := self._cut_short.pop(number, None)) and job.last_mover:
            self._hosted.note_interruption(job.last_mover)

    def tick(self, now_ms: float) -> None:
        for job in list(self._by_number.values()):
            if self._is_over(job, now_ms):
                self._end(job)
        if self.host is not None and not self._bookings.paused:
            for booking in self._bookings.next_for(self.can_load):
                self._load_for(booking)
        loading = sum(job.loaded_ms is None for job in self._by_number.values())
        self._active_games.share_cores(max(1, self.cores - self.trials - loading))

    def _has_room(self) -> bool:
        return len(self._by_number) < 3 * self.cores + _MOST_WITH_CONNECTED + 2 * PLACES

    def _is_over(self, job: _LoadingJob, now_ms: float) -> bool:
        if job.loaded_ms is None:
            return now_ms - job.arrived_ms > LONGEST_LOADING_MS
        if any(bot.loaded_for for bot in job.bots):
            is_late = now_ms - job.loaded_ms > _OPPONENT_MS
            return is_late or not self._bookings.holds(job.booking)
        if any(bot.games_owed or self._active_games.is_playing(bot) for bot in job.bots):
            job.played_ms = now_ms
            return False
        return now_ms - job.played_ms > READY_MS or not any(bot.games for bot in job.bots)

    def _cut(self, job: _LoadingJob) -> None:
        for bot in job.bots:
            self._return_games.cancel(bot)
            for active in self._active_games.running(bot):
                if active.mover in job.bots:
                    job.last_mover, self._cut_short[job.number] = active.mover, job
                self._active_games.call_off(active)
        self._end(job)

    def _end(self, job: _LoadingJob) -> None:
        del self._by_number[job.number]
        if job.booking.source is Source.LADDER:
            self._bookings.withdraw(job.booking)
        for bot in job.bots:
            del self._of[bot]
            self._limits.note_unloading(bot)
            peer, bot.peer, bot.loaded_for, bot.host_clock = bot.peer, None, None, None
            bot.games, bot.sends_ready = bot.games & self._active_games.by_id.keys(), False
            if peer is not None:
                peer.player = None
                peer.send(Refusal("unloaded", f"{bot.name} has played").error)
            self._hosted.update(bot)
