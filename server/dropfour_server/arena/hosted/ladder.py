"""The matchmaker's rules for hosted bots, which need room to load. New uploads go first."""

from collections.abc import Iterable

from dropfour_server.arena.games.bookings import Booking
from dropfour_server.arena.hosted.bots import HostedBots
from dropfour_server.arena.hosted.jobs import HostingJobs
from dropfour_server.arena.peers import Player
from dropfour_server.ladder import matchmaking
from dropfour_server.ladder.fit import Ratings

NEW_GAMES = 20
_SLOW_MS = 4_000  # For loading and one seat in one game.
_REST_PER_MS = 4


class HostedLadder:
    def __init__(self, hosted: HostedBots, jobs: HostingJobs) -> None:
        self._hosted = hosted
        self._jobs = jobs
        self._thinking_ms: dict[Player, float] = {}

    def note_thinking(self, bot: Player, used_ms: float) -> None:
        self._thinking_ms[bot] = used_ms

    def can_load(self, bot: Player) -> bool:
        return self._jobs.can_load(bot)

    def load_for(self, booking: Booking) -> None:
        self._jobs.load_pair(booking)

    def able_to_choose(self, bots: list[Player]) -> list[Player]:
        if self._jobs.host is None or self._jobs.has_ladder_room(for_connected=False):
            return bots
        return [bot for bot in bots if bot.peer is not None]

    def urgency(self, bot: Player, ratings: Ratings) -> tuple[int, float]:
        """Connected bots take no room, and come first. Then the newest, then the least played."""
        if bot.peer is not None:
            return 0, 0
        if (games := _games(bot, ratings)) < NEW_GAMES:
            return 1, -self._hosted[bot].since_ms
        return 2, games

    def able_to_meet(self, bot: Player, others: list[Player], ratings: Ratings) -> Iterable[Player]:
        """A new upload is kept from slow opponents, while there are others."""
        if self._jobs.host is None:
            return others
        if not self._jobs.has_ladder_room(for_connected=True):
            others = [other for other in others if (other.peer is None) == (bot.peer is None)]

        def delays(one: Player, other: Player) -> bool:
            is_new = other.peer is None and _games(other, ratings) < NEW_GAMES
            return is_new and self._cost_ms(one) > _SLOW_MS

        quick = [other for other in others if not (delays(bot, other) or delays(other, bot))]
        return quick or [other for other in others if not delays(other, bot)] or others

    def least_rest_ms(self, bot: Player) -> float:
        """So that slow uploads cannot hold the cores, however new they are."""
        is_slow = bot.peer is None and self._cost_ms(bot) > _SLOW_MS
        return _REST_PER_MS * self._cost_ms(bot) if is_slow else 0

    def _cost_ms(self, bot: Player) -> float:
        # A connected bot has the longer clock, and is slow until it shows otherwise.
        unknown_ms = 0 if bot.peer is None else 2 * _SLOW_MS
        return self._thinking_ms.get(bot, unknown_ms) + self._hosted[bot].loading_ms


def _games(bot: Player, ratings: Ratings) -> int:
    return matchmaking.candidate(bot.name, bot.version, ratings).games
