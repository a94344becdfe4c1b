"""What carries over from a person's game to their next: the score, the clock, a paused position.

A sitting is a run of games between the same two players.
"""

from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from dropfour_protocol import Reason
from dropfour_protocol.messages import GameRecord, PausedGame
from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.games.bookings import Booking
from dropfour_server.arena.peers import Player
from dropfour_server.records import Terms

LONGEST_BREAK_MS = 60 * 60 * 1000
_GAMES_REMEMBERED = 10_000


class _Sitting(NamedTuple):
    points: dict[Player, float]
    ended_ms: float


class Sittings:
    def __init__(self, now_ms: Callable[[], float]) -> None:
        self._now_ms = now_ms
        self._latest: dict[Player, _Sitting] = {}
        self._paused: dict[Player, ActiveGame] = {}
        # Of people's latest games, by id. The store keeps neither a clock nor a score.
        self.terms: OrderedDict[str, Terms] = OrderedDict()

    def score_for(self, booking: Booking) -> tuple[float, float]:
        """The sitting's score before this game, by seat.

        It starts afresh after a long break, or once a person has played another.
        """
        first, second = booking.players
        people = [self._latest.get(player) for player in booking.players if player.is_human]
        if not people or booking.event or (sitting := people[0]) is None:
            return 0.0, 0.0
        goes_on = sitting is people[-1] and sitting.points.keys() == {first, second}
        if goes_on and self._now_ms() - sitting.ended_ms <= LONGEST_BREAK_MS:
            return sitting.points[first], sitting.points[second]
        return 0.0, 0.0

    def note_end(self, active: ActiveGame, record: GameRecord) -> None:
        # After a restart, a person who has not come back is known only by being untimed.
        people = [one for one in active.players if one.is_human or active.is_untimed_for(one)]
        if not people or active.terms.event:
            return
        self.terms[record.game] = active.terms
        if len(self.terms) > _GAMES_REMEMBERED:
            self.terms.popitem(last=False)
        points = dict(zip(active.players, active.terms.score, strict=True))
        if record.winner is not None:
            points[active.players[record.winner]] += 1
        elif record.reason != Reason.ABORTED:
            points = {player: before + 0.5 for player, before in points.items()}
        self._latest |= dict.fromkeys(people, _Sitting(points, self._now_ms()))
        for person in people if record.reason == Reason.ABORTED else ():
            if active.is_untimed_for(person) and active.has_disc_of(person):
                self._paused[person] = active
                person.set_pending(paused=_paused(active, person))

    def resume(self, booking: Booking) -> None:
        """If this game takes up a paused one, its moves count as played, and not as given."""
        if booking.opening and booking.asker and (paused := self._paused.get(booking.asker)):
            position = paused.players, paused.game.board.moves
            if position == (booking.players, booking.opening.moves):
                booking.given = paused.terms.opening
                self.discard(booking.asker)

    def discard(self, person: Player) -> None:
        if self._paused.pop(person, None):
            person.set_pending(paused=None)

    def forget(self, player: Player) -> None:
        """Discard every paused game that shows this player, whose name is going."""
        for person, paused in list(self._paused.items()):
            if player in paused.players:
                self.discard(person)


def _paused(active: ActiveGame, person: Player) -> PausedGame:
    game, opponent = active.game, active.opponent_of(person).name
    is_second = person is active.players[1]
    return PausedGame(
        game.id, opponent, 1 if is_second else 0, game.board.moves, active.terms.clock
    )
