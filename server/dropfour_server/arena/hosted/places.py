"""The few places for challenges to hosted bots, and who must give one up."""

from collections.abc import Sequence

from dropfour_protocol.messages import Waiting
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import Booking
from dropfour_server.arena.peers import Player

# Beyond one for each core: a bot that plays a person is idle most of the time.
PLACES = 8
# While another waits, how long a challenger may take over their first disc, and over a later one.
FIRST_MOVE_MS, LATER_MOVE_MS = 10_000, 60_000


class ChallengePlaces:
    """Shares out the places. An account has one at a time, and keeps it only by playing."""

    def __init__(self, active_games: ActiveGames) -> None:
        self._active_games = active_games

    def admits(self, booking: Booking, holders: Sequence[Booking], now_ms: float) -> bool:
        asker = _asker(booking)
        if any(_asker(holder).shares_account_with(asker) for holder in holders):
            _tell(booking, "Your account is playing another uploaded bot; this game follows it")
            return False
        if len(holders) < PLACES:
            return True
        _tell(booking, "Every place for a game with an uploaded bot is taken; you are in the queue")
        self._free_idlest(holders, now_ms)
        return False

    def _free_idlest(self, holders: Sequence[Booking], now_ms: float) -> None:
        games = [
            (active, _asker(holder))
            for holder in holders
            for active in self._active_games.running(_asker(holder))
            if active.players == holder.players
        ]
        if len(games) < len(holders):
            return  # One is loading or has just ended, and a place may be coming free.
        for active, asker in sorted(games, key=lambda pair: pair[0].game.turn_began_ms):
            has_moved = len(active.game.board.moves) - active.terms.opening > 1
            allowed_ms = LATER_MOVE_MS if has_moved else FIRST_MOVE_MS
            if active.mover is asker and now_ms - active.game.turn_began_ms > allowed_ms:
                asker.send(Waiting("places", "You did not move, and another needed your place"))
                if has_moved and active.terms.rated:  # Or idling would be a way out of a loss.
                    self._active_games.abandon(active, asker)
                else:
                    self._active_games.call_off(active)
                return


def _asker(booking: Booking) -> Player:
    return booking.asker or booking.players[0]


def _tell(booking: Booking, why: str) -> None:
    if booking.owner is not None and booking.told != why:
        booking.told = why
        booking.owner.send(Waiting("places", why))
