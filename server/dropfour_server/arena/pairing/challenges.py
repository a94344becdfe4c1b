"""Challenges from one player to another. A bot takes every one, and a human is asked first."""

from collections.abc import Callable

from dropfour_protocol import Board, Rules, Seat
from dropfour_protocol.board import SEATS
from dropfour_protocol.messages import Accept, Challenge, Decline, Offer, Waiting, Withdrawn
from dropfour_server import limits
from dropfour_server.arena.analysis import advice
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.games.bookings import Booking, Bookings, Source
from dropfour_server.arena.peers import Peer, Player, PlayerIndex
from dropfour_server.clock import BOT_LADDER, HUMAN_LADDER, requested_control
from dropfour_server.refusal import Refusal, unknown_player


class Challenges:
    def __init__(
        self,
        players: PlayerIndex,
        bookings: Bookings,
        active_games: ActiveGames,
        is_registered: Callable[[str], bool],
        rules: Rules,
    ) -> None:
        self._active_games = active_games
        self._rules = rules
        self._players = players
        self._bookings = bookings
        self._is_registered = is_registered
        # By challenger, then by the human who was asked.
        self._offers: dict[Player, dict[Player, Booking]] = {}

    def challenge(self, peer: Peer, challenge: Challenge) -> None:
        challenger = peer.playing()
        opponent = self._opponent(challenger, challenge.opponent)
        offers = self._offers.get(challenger, {})
        if self._bookings.owned_by(peer) + len(offers) >= limits.OPEN_CHALLENGES:
            raise Refusal("limit", f"you may have {limits.OPEN_CHALLENGES} challenges open")
        booking = booking_for(peer, challenger, opponent, challenge)
        if challenge.moves:
            booking.opening, booking.rated = self._opening(peer, challenge.moves), False
        counter_offer = self._offers.get(opponent, {}).get(challenger)
        if counter_offer and _agrees(counter_offer, booking, any_seat=challenge.seat is None):
            challenger.send(Withdrawn(opponent.name))
            self.book(self._take_offer(opponent, challenger))
        elif not opponent.is_human:
            self.book(booking)
            is_queued = challenger.is_human and self._bookings.holds(booking)
            if is_queued and self._is_busy(opponent):
                peer.send(Waiting("playing", f"{opponent.name} is playing; you are in the queue"))
        elif opponent not in offers or not _agrees(offers[opponent], booking, any_seat=False):
            self._offers.setdefault(challenger, {})[opponent] = booking
            opponent.send(_offer(booking, challenger, opponent))
            peer.budget.spend(limits.OFFER_POINTS)  # A person has to read it.
            if self._is_busy(opponent):
                peer.send(self._prospects(opponent))

    def accept(self, peer: Peer, accept: Accept) -> None:
        self.book(self._take_offer(self._players.find(accept.challenger), peer.playing()))

    def decline(self, peer: Peer, decline: Decline) -> None:
        human = peer.playing()
        booking = self._take_offer(self._players.find(decline.challenger), human)
        booking.refuse("declined", f"{human.name} declined your challenge")
        if human.other_peers:
            human.send(Withdrawn(decline.challenger))

    def book(self, booking: Booking) -> None:
        first, second = booking.players
        first.last_seat_against[second], second.last_seat_against[first] = SEATS
        self._bookings.add(booking)

    def offers_to(self, human: Player) -> list[Offer]:
        return [
            _offer(offers[human], challenger, human)
            for challenger, offers in self._offers.items()
            if human in offers
        ]

    def tell_challengers(self, human: Player) -> None:
        """Call this when a person's game begins or ends."""
        for offers in self._offers.values():
            if human in offers and (owner := offers[human].owner):
                owner.send(self._prospects(human))

    def withdraw_offers_by(self, challenger: Player) -> None:
        for human in self._offers.pop(challenger, ()):
            human.send(Withdrawn(challenger.name))

    def withdraw_offers_to(self, human: Player) -> list[Booking]:
        challengers = [player for player, offers in self._offers.items() if human in offers]
        return [self._take_offer(challenger, human) for challenger in challengers]

    def _is_busy(self, player: Player) -> bool:
        return len(self._active_games.games_of(player)) >= player.slots

    def _prospects(self, human: Player) -> Waiting:
        if self._is_busy(human):
            return Waiting("playing", f"{human.name} is playing, and can accept after that game")
        return Waiting("asked", f"{human.name} is free, and sees your challenge")

    def _opening(self, peer: Peer, moves: tuple[int, ...]) -> Board:
        peer.budget.spend(limits.REQUEST_POINTS)
        board = advice.legal_board(moves, self._rules)
        if board.outcome():
            raise Refusal("bad_position", "that game is over; step back to play on")
        if not peer.playing().is_human:
            raise Refusal("not_allowed", "only a person may choose the position")
        # A strong bot's reply would be advice.
        advice.require_not_in_play(board, self._active_games)
        return board

    def _opponent(self, challenger: Player, name: str) -> Player:
        opponent = self._players.find(name)
        if opponent is challenger:
            raise Refusal("bad_opponent", "you cannot challenge yourself")
        if opponent is not None and opponent.is_reserved and opponent.slots == 1:
            raise Refusal("offline", f"{opponent.name} is playing in an event; try afterwards")
        if opponent is not None and opponent.name in self._players.online:
            return opponent
        if self._is_registered(name):
            raise Refusal("offline", f"{name} is not online")
        raise unknown_player(name)

    def _take_offer(self, challenger: Player | None, human: Player) -> Booking:
        if challenger is None or human not in self._offers.get(challenger, ()):
            raise Refusal("no_offer", "that challenge no longer stands")
        return self._offers[challenger].pop(human)


def next_seats(player: Player, opponent: Player) -> tuple[Player, Player]:
    """Seats alternate between the same two, and `player` is first in their first game."""
    was_first = player.last_seat_against.get(opponent) is Seat.FIRST
    return (opponent, player) if was_first else (player, opponent)


def booking_for(peer: Peer, challenger: Player, opponent: Player, challenge: Challenge) -> Booking:
    control = requested_control(challenge.move_ms, challenge.bank_ms)
    if control and control.move_ms + control.bank_ms > limits.CHALLENGE_CLOCK_MS:
        raise Refusal("bad_clock", "a challenge's move_ms and bank_ms may add up to one hour")
    if challenge.seat is None:
        players = next_seats(challenger, opponent)
    else:
        players = (opponent, challenger) if challenge.seat else (challenger, opponent)
    on_ladder_clocks = control in (None, HUMAN_LADDER if opponent.is_human else BOT_LADDER)
    rated = challenger.is_human and on_ladder_clocks and challenge.rated is not False
    source = Source.HUMAN if challenger.is_human else Source.BOT
    return Booking(players, source, peer, rated, control, request_id=peer.request_id)


def _agrees(one: Booking, other: Booking, *, any_seat: bool) -> bool:
    same_terms = (one.rated, one.control, one.opening) == (
        other.rated,
        other.control,
        other.opening,
    )
    return same_terms and (any_seat or one.players == other.players)


def _offer(booking: Booking, challenger: Player, human: Player) -> Offer:
    seat, control = booking.players.index(human), booking.control_for(human)
    moves = booking.opening.moves if booking.opening else ()
    if control is None:
        return Offer(challenger.name, seat, booking.rated, moves=moves)
    return Offer(challenger.name, seat, booking.rated, control.move_ms, control.bank_ms, moves)
