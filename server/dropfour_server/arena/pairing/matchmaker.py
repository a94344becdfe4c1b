"""Finds games for players who seek. `ladder.matchmaking` says who suits whom, and how often."""

import heapq
from collections.abc import Callable
from random import Random

from dropfour_protocol import Board, Rules
from dropfour_protocol.board import FORFEITS
from dropfour_protocol.messages import Error, GameRecord, Seek
from dropfour_protocol.names import SPARRING_NAMES
from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.games.bookings import Booking, Bookings, Source
from dropfour_server.arena.games.challenge_limits import ChallengeLimits
from dropfour_server.arena.hosted.ladder import HostedLadder
from dropfour_server.arena.pairing.challenges import Challenges, next_seats
from dropfour_server.arena.peers import Peer, Player
from dropfour_server.ladder import matchmaking
from dropfour_server.ladder.fit import Ratings

HUMAN_WAIT_MS = 3_000
FORFEITS_TO_BENCH = 3
# A bot's other slots are kept for challenges.
_PAIRS_AT_ONCE = 4
# Among a bot's latest pairs, one opponent may have only a few times an even share.
_RECENT_PAIRS = 64
_MOST_SHARES = 3
# These two bound the work of one round, however many bots there are.
_PAIRINGS_PER_ROUND = 20
_OPPONENTS_CONSIDERED = 100


class Matchmaker:
    def __init__(
        self,
        bookings: Bookings,
        challenges: Challenges,
        limits: ChallengeLimits,
        hosted: HostedLadder,
        seekers: dict[Player, None],
        now_ms: Callable[[], float],
        rng: Random,
        rules: Rules,
    ) -> None:
        self._rules = rules
        self._now_ms = now_ms
        self._bookings = bookings
        self._challenges = challenges
        self._rng = rng
        self.ratings = Ratings(players={}, first_move=0.0)
        self._limits = limits
        self._hosted = hosted
        self.seekers = seekers
        # When each human may be given a bot: None for one who wants humans only.
        self._humans_due_ms: dict[Player, float | None] = {}

    def seek(self, peer: Peer, seek: Seek) -> None:
        player, now_ms = peer.playing(), self._now_ms()
        if player.forfeits_in_a_row >= FORFEITS_TO_BENCH:
            player.send(_benched("it has forfeited three games in a row"))
        elif player.is_human:
            self._humans_due_ms[player] = None if seek.humans_only else now_ms + HUMAN_WAIT_MS
        else:
            player.seeking = True
            player.pace.pairs_at_once = min(player.slots, _PAIRS_AT_ONCE)
            # Seeking again does not cut a rest short.
            player.ladder_due_ms = max(player.ladder_due_ms, now_ms)
            self.seekers[player] = None

    def seek_hosted(self, bot: Player) -> None:
        bot.seeking, bot.pace.pairs_at_once = True, 1
        self.seekers[bot] = None

    def withdraw(self, player: Player) -> None:
        player.seeking = False
        self.seekers.pop(player, None)
        self._humans_due_ms.pop(player, None)

    def note_pace(self, active: ActiveGame, record: GameRecord) -> None:
        for bot, used_ms in zip(active.players, record.used_ms, strict=True):
            bot.last_thinking_ms = sum(record.used_ms)
            self._hosted.note_thinking(bot, used_ms)
            bot.pace.note(active.opponent_of(bot).pace, used_ms, self._now_ms())

    def note_result(self, bot: Player, seat: int, record: GameRecord) -> None:
        """Only for the ladder's games: a challenger could repeat what makes a bot fail."""
        forfeited = record.reason in FORFEITS and record.winner != seat
        # Nobody is there to reconnect a house bot that a busy machine has made late.
        if not forfeited or bot.is_house:
            if bot.forfeits_in_a_row < FORFEITS_TO_BENCH:
                bot.forfeits_in_a_row = 0
        else:
            bot.forfeits_in_a_row += 1
            if bot.forfeits_in_a_row == FORFEITS_TO_BENCH:
                self.withdraw(bot)
                bot.send(
                    _benched(f"it forfeited three games in a row, the last as {record.reason}")
                )

    def pair(self, now_ms: float) -> None:
        if not self._bookings.paused:
            self._pair_humans(now_ms)
            self._pair_bots(now_ms)

    def _pair_humans(self, now_ms: float) -> None:
        humans = [human for human in self._humans_due_ms if human.is_free]
        while len(humans) > 1:
            human = humans.pop(0)
            humans.remove(opponent := self._nearest(human, humans))
            self._book_human(human, opponent)
        for human in humans:
            due_ms = self._humans_due_ms[human]
            if due_ms is not None and due_ms <= now_ms:
                # A bot that is between two ladder games is free again soon, and humans go first.
                seekers = [
                    bot
                    for bot in self.seekers
                    if not (bot.is_kept_for_event or bot.shares_account_with(human))
                ]
                bots = [bot for bot in seekers if self._limits.has_time(bot)]
                if bots := [bot for bot in bots if bot.is_free] or bots or seekers:
                    # They are made for people, and close enough together to suit anyone.
                    levels = [bot for bot in bots if bot.name in SPARRING_NAMES and bot.is_house]
                    self._book_human(human, self._nearest(human, levels or bots))

    def _book_human(self, human: Player, opponent: Player) -> None:
        self._humans_due_ms.pop(human)
        self._humans_due_ms.pop(opponent, None)
        players = next_seats(human, opponent)
        self._challenges.book(Booking(players, Source.HUMAN, human.peer, rated=True))

    def _pair_bots(self, now_ms: float) -> None:
        due = [bot for bot in self.seekers if bot.ladder_due_ms <= now_ms]
        if not (due := self._hosted.able_to_choose(due)):
            return
        free = {bot.name: bot for bot in self.seekers if self._is_available(bot, now_ms)}
        due = [bot for bot in due if bot.name in free]
        # At random, so that bots whom nobody suits cannot take every turn.
        self._rng.shuffle(due)
        due.sort(key=lambda bot: self._hosted.urgency(bot, self.ratings))
        eldest = heapq.nsmallest(2, self.seekers, key=lambda bot: bot.pace.quick_from_ms)
        for bot in due[:_PAIRINGS_PER_ROUND]:
            if not self._hosted.able_to_choose([bot]) or free.pop(bot.name, None) is None:
                continue
            others = self._rng.sample(list(free.values()), min(len(free), _OPPONENTS_CONSIDERED))
            suitable = [
                self._candidate(other)
                for other in self._hosted.able_to_meet(bot, others, self.ratings)
                if self._takes(bot, other, eldest, now_ms)
                and self._takes(other, bot, eldest, now_ms)
            ]
            if suitable:
                candidate = self._candidate(bot)
                chosen = matchmaking.choose_opponent(candidate, suitable, self._rng)
                rest = matchmaking.rest_seconds(candidate, bot.last_thinking_ms / 1000)
                bot.ladder_due_ms = now_ms + max(1000 * rest, self._hosted.least_rest_ms(bot))
                self._book_pair(bot, free.pop(chosen.name))

    def _is_available(self, bot: Player, now_ms: float) -> bool:
        if bot.is_kept_for_event or self._bookings.is_spoken_for(bot):
            return False
        return self._hosted.can_load(bot) or (not bot.host_clock and _has_room(bot, now_ms))

    def _takes(self, bot: Player, other: Player, eldest: list[Player], now_ms: float) -> bool:
        """Shares are of all who seek, free or not, so seeking at a chosen moment wins little."""
        if bot.shares_account_with(other):
            return False
        if not bot.pace.trusts(other.pace, now_ms) and any(
            bot.pace.trusts(elder.pace, now_ms)
            for elder in eldest
            if not elder.shares_account_with(bot)
        ):
            return False
        share = bot.recent_opponents.count(other) / _RECENT_PAIRS
        # A house bot has no accomplice, and must stay there for one new version after another.
        return bot.is_house or share * (len(self.seekers) - 1) <= _MOST_SHARES

    def _book_pair(self, one: Player, other: Player) -> None:
        for bot, opponent in ((one, other), (other, one)):
            bot.recent_opponents.append(opponent)
            if len(bot.recent_opponents) > _RECENT_PAIRS:
                bot.recent_opponents.popleft()
        opening = Board.after(matchmaking.random_opening(self._rng, self._rules), self._rules)
        booking = Booking((one, other), Source.LADDER, rated=True, opening=opening)
        self._bookings.add(booking)
        self._hosted.load_for(booking)

    def _nearest(self, player: Player, others: list[Player]) -> Player:
        candidates = [self._candidate(other) for other in others]
        return others[candidates.index(matchmaking.nearest(self._candidate(player), candidates))]

    def _candidate(self, player: Player) -> matchmaking.Candidate:
        return matchmaking.candidate(player.name, player.version, self.ratings)


def _has_room(bot: Player, now_ms: float) -> bool:
    # With many slots, a bot that does not move could hold many opponents.
    most = bot.pace.pairs_at_once if bot.pace.is_quick(now_ms) else 1
    return bot.is_free and bot.ladder_games + bot.games_owed < most


def _benched(why: str) -> Error:
    return Error("benched", f"this bot is no longer paired, because {why}; mend it and reconnect")
