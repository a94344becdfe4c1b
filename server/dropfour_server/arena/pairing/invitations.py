"""Invitations: a game offered to whoever brings its code."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from dropfour_protocol import messages as wire
from dropfour_server.arena.games.bookings import Booking, Bookings
from dropfour_server.arena.pairing.challenges import Challenges, booking_for
from dropfour_server.arena.peers import Peer, Player
from dropfour_server.refusal import Refusal

LIFETIME_MS = 24 * 60 * 60 * 1000
# Only these latest ones lead on to their games.
_TAKEN_REMEMBERED = 10_000
_CODE_BYTES = 8


@dataclass(eq=False, slots=True)
class _Invitation:
    host: Player
    terms: wire.Challenge
    shown: wire.Invitation
    lapses_ms: float
    guests: dict[Peer, wire.RequestId | None] = field(default_factory=dict)


class Invitations:
    """One outlives its host's connection, since a phone drops that while the link is being sent."""

    def __init__(
        self,
        bookings: Bookings,
        challenges: Challenges,
        now_ms: Callable[[], float],
        new_game_id: Callable[[], str],
    ) -> None:
        self._bookings = bookings
        self._challenges = challenges
        self._now_ms = now_ms
        self._new_game_id = new_game_id
        self._open: dict[str, _Invitation] = {}  # By code, oldest first.
        self._by_host: dict[Player, _Invitation] = {}
        self._by_guest: dict[Peer, _Invitation] = {}
        self._taken: dict[str, wire.Invitation] = {}

    def invite(self, peer: Peer, invite: wire.Invite) -> None:
        host = _human(peer)
        terms = wire.Challenge("", invite.seat, invite.rated, invite.move_ms, invite.bank_ms)
        anyone = Player("", "human")
        booking = booking_for(peer, host, anyone, terms)
        control = booking.control_for(anyone)
        assert control is not None
        seat = None if invite.seat is None else 1 - invite.seat
        code = secrets.token_hex(_CODE_BYTES)
        shown = wire.Invitation(
            code, host.name, seat, booking.rated, control.move_ms, control.bank_ms
        )
        self.withdraw(host)
        invitation = _Invitation(host, terms, shown, self._now_ms() + LIFETIME_MS)
        self._open[code] = self._by_host[host] = invitation
        peer.send(shown)
        host.set_pending(invitation=shown)

    def show(self, peer: Peer, request: wire.GetInvitation) -> None:
        peer.send(self._taken.get(request.code) or self._find(request.code).shown)

    def note_taken(self, shown: wire.Invitation) -> None:
        """From now on its link leads to its game."""
        self._taken[shown.code] = shown
        if len(self._taken) > _TAKEN_REMEMBERED:
            del self._taken[next(iter(self._taken))]

    def accept(self, peer: Peer, accept: wire.AcceptInvitation) -> None:
        guest, invitation = _human(peer), self._find(accept.code)
        if guest is invitation.host:
            raise Refusal("bad_opponent", "that is your own invitation; send it to a friend")
        self.stop_waiting(peer)
        invitation.guests[peer] = peer.request_id
        self._by_guest[peer] = invitation

    def stop_waiting(self, guest: Peer) -> None:
        if invitation := self._by_guest.pop(guest, None):
            del invitation.guests[guest]

    def withdraw(self, host: Player) -> None:
        if invitation := self._by_host.get(host):
            self._close(invitation, f"{host.name} has withdrawn the invitation")

    def tick(self, now_ms: float) -> None:
        """A game is booked only when it can start, so a guest who gives up spends no invitation."""
        while self._open and (oldest := next(iter(self._open.values()))).lapses_ms < now_ms:
            self._close(oldest, "the invitation has lapsed")
        for guest, invitation in list(self._by_guest.items()):
            both_free = invitation.host.is_free and guest.playing().is_free
            if both_free and guest in self._by_guest and not self._bookings.paused:
                self.stop_waiting(guest)
                self._challenges.book(self._take(invitation, guest.playing()))

    def _take(self, invitation: _Invitation, guest: Player) -> Booking:
        host, shown = invitation.host, invitation.shown
        assert host.peer is not None
        booking = booking_for(host.peer, host, guest, invitation.terms)
        booking.game = self._new_game_id()
        booking.invitation = replace(shown, game=booking.game)
        self._close(invitation, "someone else has taken the invitation")
        self.note_taken(booking.invitation)
        return booking

    def _close(self, invitation: _Invitation, why: str) -> None:
        del self._open[invitation.shown.code], self._by_host[invitation.host]
        invitation.host.set_pending(invitation=None)
        for guest, request_id in invitation.guests.items():
            del self._by_guest[guest]
            guest.answer(wire.Error("no_invitation", why), request_id)

    def _find(self, code: str) -> _Invitation:
        if code not in self._open:
            raise Refusal("no_invitation", "that invitation no longer stands; ask for a new one")
        return self._open[code]


def _human(peer: Peer) -> Player:
    if not (player := peer.playing()).is_human:
        raise Refusal("bad_opponent", "invitations are for people; a bot sends a challenge")
    return player
