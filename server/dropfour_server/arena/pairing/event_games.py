"""Calling an event's entrants to a game, and telling who has not come."""

from collections.abc import Iterable
from dataclasses import dataclass

from dropfour_protocol.messages import Waiting
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import Booking, Bookings
from dropfour_server.arena.peers import Player

# After a game that it had to finish, a bot may need a moment to be ready.
_RECOVERY_MS = 10_000


@dataclass(eq=False, slots=True)
class _Call:
    booking: Booking
    due_ms: dict[Player, float]


class EventGames:
    """An entrant answers for its own absence, and never for a game that another has given it."""

    def __init__(self, bookings: Bookings, active_games: ActiveGames) -> None:
        self._bookings = bookings
        self._active_games = active_games
        self._calls: dict[str, _Call] = {}
        self._reserved: set[Player] = set()

    def __contains__(self, game_id: str) -> bool:
        return game_id in self._calls

    def call(self, booking: Booking, title: str, due_ms: float) -> None:
        assert booking.game is not None
        self._calls[booking.game] = _Call(booking, dict.fromkeys(booking.players, due_ms))
        for player in booking.players:
            player.must_wait = False
            if player.is_human and not player.is_free:
                player.send(Waiting("event", f"Your game in {title} is due; finish this one"))
        self._bookings.add(booking)

    def forget(self, game_id: str) -> None:
        if call := self._calls.pop(game_id, None):
            self._bookings.withdraw(call.booking)

    def reserve(self, bots: Iterable[Player]) -> None:
        """Keep a slot of these bots, and of everyone who is called, from all other games."""
        called = (player for call in self._calls.values() for player in call.booking.players)
        before, self._reserved = self._reserved, {*bots, *called}
        for player in before ^ self._reserved:
            player.is_reserved = player in self._reserved
        self._bookings.fill_all(before - self._reserved)

    def no_shows(self, game_id: str, now_ms: float) -> list[Player]:
        due = self._calls[game_id].due_ms
        for player in due:
            if now_ms >= due[player] and not player.is_free:
                self._end_challenges(player)
            if self._bookings.paused or self._is_kept_away(player):
                due[player] = max(due[player], now_ms + _RECOVERY_MS)
        return [player for player in due if now_ms >= due[player] and not player.is_free]

    def awaited(self, game_id: str) -> dict[Player, float | None]:
        """Whom a game waits for, and until when. It waits out a delay that is not their fault."""
        call = self._calls.get(game_id)
        return {
            player: None if self._bookings.paused or self._is_kept_away(player) else due_ms
            for player, due_ms in (call.due_ms.items() if call else ())
            if not player.is_free
        }

    def _end_challenges(self, player: Player) -> None:
        for active in self._active_games.running(player):
            if player in active.challenged_bots():
                self._active_games.call_off(active)

    def _is_kept_away(self, player: Player) -> bool:
        """By what soon ends, since a reserved slot takes no new game."""
        if player.is_hosted and (player.peer is None or player.host_clock is not None):
            return True
        if player.peer is None or player.is_free:
            return False
        games = self._active_games.games_of(player)
        return player.games_owed > 0 or any(
            active.from_ladder or active.terms.event or active.game.outcome for active in games
        )
