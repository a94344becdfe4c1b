"""The `waiting` notices, which tell a player why a seek or a challenge has no game yet."""

from collections.abc import Iterator

from dropfour_protocol.messages import Waiting
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import Bookings
from dropfour_server.arena.games.challenge_limits import ChallengeLimits
from dropfour_server.arena.games.return_games import ReturnGames
from dropfour_server.arena.pairing.matchmaker import Matchmaker
from dropfour_server.arena.peers import Peer, Player

_INTERVAL_MS = 1_000
_WORTH_TELLING_MS = 5_000


class Notices:
    def __init__(
        self,
        active_games: ActiveGames,
        bookings: Bookings,
        matchmaker: Matchmaker,
        limits: ChallengeLimits,
        return_games: ReturnGames,
    ) -> None:
        self._active_games = active_games
        self._bookings = bookings
        self._matchmaker = matchmaker
        self._limits = limits
        self._return_games = return_games
        self._next_ms = 0.0
        # When each wait began, or None once it has been told.
        self._waits: dict[tuple[Peer, str], float | None] = {}

    def tick(self, now_ms: float) -> None:
        if now_ms < self._next_ms:
            return
        self._next_ms, before, self._waits = now_ms + _INTERVAL_MS, self._waits, {}
        for player, code, message in self._causes(now_ms):
            if player.peer is not None:
                wait = player.peer, message
                since_ms = self._waits[wait] = before.get(wait, now_ms)
                if since_ms is not None and now_ms - since_ms >= _WORTH_TELLING_MS:
                    self._waits[wait] = None
                    player.send(Waiting(code, f"Waiting for {message}"))

    def _causes(self, now_ms: float) -> Iterator[tuple[Player, str, str]]:
        for bot, challengers in self._limits.turned_away.items():
            for challenger in challengers:
                if self._bookings.is_waiting(challenger, bot):
                    why = f"{bot.name}, since challenges get only half of a ladder bot's time"
                    yield challenger, "ladder_first", why
        for bot in self._matchmaker.seekers:
            if cause := self._cause(bot, now_ms):
                yield bot, *cause

    def _cause(self, bot: Player, now_ms: float) -> tuple[str, str] | None:
        if self._bookings.paused:
            return "storage", "the server's storage to work again"
        if other := self._return_games.awaited_by(bot):
            return "opponent", f"{other.name} to play the second game of a pair"
        if bot.is_reserved and bot.slots == 1:
            return "event", "the end of the event that it has entered"
        if bot.is_free:
            is_idle = now_ms - bot.ladder_due_ms > _INTERVAL_MS and not bot.ladder_games
            return ("opponents", "another bot that seeks and is free") if is_idle else None
        games = self._active_games.games_of(bot)
        for active in sorted(games, key=lambda active: active.game.id):
            other = active.opponent_of(bot)
            if not active.from_ladder:
                return "other_game", f"the end of a game with {other.name}, outside the ladder"
            if active.mover is other and now_ms - active.game.turn_began_ms > _INTERVAL_MS:
                return "opponent", f"{other.name} to {'move' if other.peer else 'come back'}"
        if not games:
            return "ready", "this bot to say that it is ready after its last game"
        return None
