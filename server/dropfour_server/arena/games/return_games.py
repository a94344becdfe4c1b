"""The second game of each ladder pair. Once the first has begun, both bots owe it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dropfour_protocol import Board
from dropfour_protocol.uploads import LONGEST_LOADING_MS
from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import Booking, Source
from dropfour_server.arena.games.challenge_limits import ABSENCE_MS
from dropfour_server.arena.peers import Player

READY_MS = 60_000  # How long a bot that is connected may take to free its slot.


@dataclass(eq=False, slots=True)
class _Owed:
    booking: Booking
    since_ms: float


class ReturnGames:
    """Each keeps a slot of both bots, so that neither can put it off by being busy."""

    def __init__(self, active_games: ActiveGames, start: Callable[[Booking], ActiveGame]) -> None:
        self._active_games = active_games
        self._start = start
        self._owed: dict[Player, list[_Owed]] = {}

    def follow(self, first: ActiveGame, now_ms: float) -> None:
        board = first.game.board
        opening = Board.after(board.moves[: first.terms.opening], board.rules)
        booking = Booking(
            first.players[::-1], Source.LADDER, rated=True, opening=opening, follows=first.terms
        )
        owed = _Owed(booking, now_ms)
        for bot in first.players:
            self._owed.setdefault(bot, []).append(owed)
            bot.games_owed += 1

    def cancel(self, bot: Player) -> None:
        for owed in list(self._owed.get(bot, ())):
            self._forget(owed)

    def awaited_by(self, bot: Player) -> Player | None:
        players = (other for owed in self._owed.get(bot, ()) for other in owed.booking.players)
        return next((other for other in players if other is not bot and not _is_ready(other)), None)

    def start_due(self, now_ms: float, bots: Iterable[Player] | None = None) -> None:
        for bot in list(self._owed if bots is None else bots):
            for owed in list(self._owed.get(bot, ())):
                missing = [player for player in owed.booking.players if not _is_ready(player)]
                # A hosted bot may be loading again, and its worker times that.
                is_hosted = all(player.host_clock for player in missing)
                is_late = now_ms - owed.since_ms > (LONGEST_LOADING_MS if is_hosted else READY_MS)
                if is_late or all(now_ms - one.away_since_ms > ABSENCE_MS for one in missing):
                    self._play(owed, missing, now_ms)

    def _forget(self, owed: _Owed) -> None:
        for bot in owed.booking.players:
            bot.games_owed -= 1
            self._owed[bot].remove(owed)
            if not self._owed[bot]:
                del self._owed[bot]

    def _play(self, owed: _Owed, missing: list[Player], now_ms: float) -> None:
        self._forget(owed)
        active = self._start(owed.booking)
        last = max(active.players, key=lambda bot: bot.ready_at_ms)
        last = min(missing, key=lambda bot: bot.away_since_ms, default=last)
        last.pace.note(active.opponent_of(last).pace, now_ms - owed.since_ms, now_ms)
        if missing:
            self._active_games.abandon(active, last)


def _is_ready(bot: Player) -> bool:
    return bot.peer is not None and len(bot.games) < bot.slots
