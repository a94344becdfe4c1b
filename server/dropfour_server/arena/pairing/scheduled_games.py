"""Games that the operator orders by id. Repeating an id plays nothing new."""

from collections.abc import Container, Iterable, Mapping

from dropfour_protocol import Board, IllegalMove, Rules, messages
from dropfour_protocol.messages import GameRecord, Result
from dropfour_protocol.names import BadName, check_name
from dropfour_server import limits
from dropfour_server.arena.games.bookings import Booking, Bookings, Source
from dropfour_server.arena.peers import Peer, Player, PlayerIndex
from dropfour_server.clock import requested_control
from dropfour_server.refusal import Refusal


class ScheduledGames:
    """An order is checked by `order`, looked up in the store, and then given to `confirm`."""

    def __init__(self, players: PlayerIndex, bookings: Bookings, rules: Rules) -> None:
        self._rules = rules
        self._players = players
        self._bookings = bookings
        self.unconfirmed: dict[str, Booking] = {}
        self._listeners: dict[str, Peer] = {}

    def order(self, peer: Peer, order: messages.Schedule, running: Container[str]) -> None:
        if order.game not in self._listeners and order.game not in running:
            waiting = len(self.unconfirmed) + self._bookings.owned_by(peer)
            if waiting >= limits.WAITING_SCHEDULED_GAMES:
                raise Refusal("limit", f"{waiting:,} scheduled games are waiting", order.game)
            self.unconfirmed[order.game] = self._booking(peer, order)
        self._listeners[order.game] = peer

    def confirm(self, looked_up: Mapping[str, Booking], played: Mapping[str, GameRecord]) -> None:
        for game_id, booking in looked_up.items():
            # It may have been cancelled during the look-up.
            if self.unconfirmed.get(game_id) is booking:
                del self.unconfirmed[game_id]
                if game_id in played:
                    self.report(played[game_id])
                else:
                    self._bookings.add(booking)

    def report(self, record: GameRecord) -> None:
        if peer := self._listeners.pop(record.game, None):
            peer.send(Result(record))

    def forget(self, peer: Peer, withdrawn: Iterable[Booking]) -> None:
        """Drop the peer's orders that have not started."""
        own = [booking for booking in self.unconfirmed.values() if booking.owner is peer]
        for booking in (*own, *withdrawn):
            if booking.game is not None:
                self.unconfirmed.pop(booking.game, None)
                listener = self._listeners.pop(booking.game)
                # An operator who reconnected and repeated the order still wants the game.
                if listener is not peer and not listener.has_left:
                    booking.owner = self._listeners[booking.game] = listener
                    self.unconfirmed[booking.game] = booking

    def _booking(self, peer: Peer, order: messages.Schedule) -> Booking:
        try:
            first, second = map(self._player, order.players)
            opening = Board.after(order.opening, self._rules)
        except (BadName, IllegalMove) as error:
            raise Refusal("bad_schedule", str(error), order.game) from error
        if first is second or opening.outcome() is not None or not order.game.isprintable():
            needs = "a printable id, two different players and an unfinished opening"
            raise Refusal("bad_schedule", f"a scheduled game needs {needs}", order.game)
        return Booking(
            (first, second),
            Source.OPERATOR,
            peer,
            control=requested_control(order.move_ms, order.bank_ms),
            opening=opening,
            game=order.game,
            seed=order.seed,
        )

    def _player(self, name: str) -> Player:
        return self._players.find(name) or self._players.named(check_name(name))
