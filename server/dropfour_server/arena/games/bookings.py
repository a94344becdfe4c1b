"""Bookings: games that are agreed, and wait for a free slot on both sides."""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from dropfour_protocol import Board
from dropfour_protocol.messages import Error, Invitation, RequestId
from dropfour_protocol.uploads import Hosted
from dropfour_server.arena.peers import Peer, Player
from dropfour_server.clock import BOT_LADDER, HUMAN_LADDER, TimeControl
from dropfour_server.records import Terms


class Source(IntEnum):
    """Who wants a game, most urgent first."""

    EVENT = -1
    HUMAN = 0
    OPERATOR = 1
    BOT = 2
    LADDER = 3


CHALLENGES = (Source.HUMAN, Source.BOT)


@dataclass(eq=False, slots=True)
class Booking:
    players: tuple[Player, Player]
    source: Source
    owner: Peer | None = None
    rated: bool = False
    control: TimeControl | None = None
    opening: Board | None = None
    game: str | None = None
    seed: int | None = None
    number: int = 0
    request_id: RequestId | None = None
    follows: Terms | None = None  # The first game of its pair.
    event: int | None = None
    invitation: Invitation | None = None
    given: int | None = None  # In a resumed game, how many of the opening's moves nobody played.
    uploads: dict[Player, Hosted] = field(default_factory=dict)  # If not those in play.
    told: str = ""  # What its owner was last told about the wait for a place.
    asker: Player | None = field(init=False)  # The owner's player, even after it has left.

    def __post_init__(self) -> None:
        self.asker = self.owner.player if self.owner else None
        # An account could feed one of its players with another.
        self.rated = self.rated and not self.players[0].shares_account_with(self.players[1])

    def terms(self, seed: int, score: tuple[float, float]) -> Terms:
        first, second = self.players
        if (other := self.follows) is not None:
            # Coming back as another version does not move the game to that version's record.
            versions, fading = other.versions[::-1], other.fading[::-1]
        else:
            versions, fading = (first.version, second.version), (first.learns, second.learns)
        asker = self.owner.player if self.owner and self.source in CHALLENGES else None
        discs, control = len(self.opening.moves) if self.opening else 0, self.control
        return Terms(
            players=(first.name, second.name),
            versions=versions,
            fading=fading,
            rated=self.rated,
            scheduled=self.source in (Source.OPERATOR, Source.EVENT),
            opening=discs if self.given is None else self.given,
            seed=seed,
            challenger=self.players.index(asker) if asker in self.players else None,
            opens_pair=self.source is Source.LADDER and other is None,
            event=self.event,
            clock=(control.move_ms, control.bank_ms) if control and asker else None,
            score=score,
            invitation=self.invitation,
        )

    def refuse(self, code: str, message: str) -> None:
        """Tell whoever asked for the game that it will not be played."""
        if self.owner is not None:
            self.owner.answer(Error(code, message), self.request_id)

    def control_for(self, player: Player) -> TimeControl | None:
        """None is untimed."""
        if self.source is Source.EVENT:
            return self.control
        if player.host_clock is not None:
            # Its time is the operator's to give, and not a challenger's.
            return (None if self.source in CHALLENGES else self.control) or player.host_clock
        if not player.is_human:
            return self.control or BOT_LADDER
        if self.rated:
            return HUMAN_LADDER
        if not (self.players[0].is_human and self.players[1].is_human):
            return None
        return self.control or (None if self.source is Source.OPERATOR else HUMAN_LADDER)


@dataclass(eq=False, slots=True)
class _Line:
    """One owner's bookings for two players. If the first cannot start, none can."""

    source: Source
    owner: Peer | None
    players: tuple[Player, Player]
    bookings: deque[Booking] = field(default_factory=deque)
    last_served: int = 0

    def place(self) -> tuple[int, int]:
        # Challengers take turns, so one with a thousand challenges delays nobody else.
        served = 0 if self.source is Source.OPERATOR else self.last_served
        return self.source, max(self.bookings[0].number, served)


class Bookings:
    def __init__(
        self, start: Callable[[Booking], object], admits: Callable[[Player, Player], bool]
    ) -> None:
        self._start = start
        self._admits = admits
        self._lines: dict[Player, list[_Line]] = {}
        self._numbers = itertools.count(1)
        self._owned: Counter[Peer | None] = Counter()
        self.paused = False

    def owned_by(self, peer: Peer) -> int:
        return self._owned.get(peer, 0)

    def is_waiting(self, challenger: Player, bot: Player) -> bool:
        return any(bot in line.players for line in self._lines.get(challenger, ()))

    def holds(self, booking: Booking) -> bool:
        return any(booking in line.bookings for line in self._lines.get(booking.players[0], ()))

    def is_spoken_for(self, player: Player) -> bool:
        """Whether a game waits only for hosted bots to load, which another pair would put off."""
        return any(
            line.source is Source.LADDER
            or (line.source not in CHALLENGES and all(one.is_hosted for one in line.players))
            for line in self._lines.get(player, ())
        )

    def next_for(self, is_wanted: Callable[[Player], bool]) -> Iterator[Booking]:
        """The first booking in each line of these players, most urgent first."""
        lines = {line for one in filter(is_wanted, self._lines) for line in self._lines[one]}
        for line in sorted(lines, key=_Line.place):
            if self._is_admitted(line):
                yield line.bookings[0]

    def add(self, booking: Booking) -> None:
        # Whatever could start has started, so a booking that can start overtakes nobody.
        if not self.paused and self._can_start(booking):
            self._start(booking)
        else:
            booking.number = next(self._numbers)
            self._line_for(booking).bookings.append(booking)
            self._owned[booking.owner] += 1

    def fill(self, player: Player) -> None:
        """Start as many of the player's games as can start."""
        while not self.paused and player.is_free and player in self._lines:
            line = min(filter(self._can_start, self._lines[player]), key=_Line.place, default=None)
            if line is None:
                return
            line.last_served = next(self._numbers)
            self._start(self._take(line))

    def fill_all(self, players: Iterable[Player]) -> None:
        """Whoever has the most urgent booking chooses first."""
        waiting = [player for player in players if player in self._lines]
        waiting.sort(key=lambda player: min(map(_Line.place, self._lines[player])))
        for player in waiting:
            self.fill(player)

    def pause(self, paused: bool) -> None:
        was_paused, self.paused = self.paused, paused
        if was_paused and not paused:
            self.fill_all(list(self._lines))

    def withdraw(self, booking: Booking) -> bool:
        """Return whether it was still waiting."""
        for line in self._lines.get(booking.players[0], ()):
            if booking in line.bookings:
                line.bookings.remove(booking)
                line.bookings.appendleft(booking)
                self._take(line)
                return True
        return False

    def withdraw_owned(self, peer: Peer) -> list[Booking]:
        if peer not in self._owned:
            return []
        lines = {line for lines in self._lines.values() for line in lines if line.owner is peer}
        return self._empty(lines)

    def withdraw_for(self, player: Player, *sources: Source) -> list[Booking]:
        return self._empty([line for line in self._lines.get(player, ()) if line.source in sources])

    def _empty(self, lines: Iterable[_Line]) -> list[Booking]:
        return [self._take(line) for line in lines for _ in range(len(line.bookings))]

    def _line_for(self, booking: Booking) -> _Line:
        first, second = booking.players
        for line in self._lines.get(first, ()):
            if second in line.players and (line.source, line.owner) == (
                booking.source,
                booking.owner,
            ):
                return line
        line = _Line(booking.source, booking.owner, booking.players)
        for player in booking.players:
            self._lines.setdefault(player, []).append(line)
        return line

    def _take(self, line: _Line) -> Booking:
        self._owned[line.owner] -= 1
        if not self._owned[line.owner]:
            del self._owned[line.owner]
        if len(line.bookings) == 1:
            for player in line.players:
                self._lines[player].remove(line)
                if not self._lines[player]:
                    del self._lines[player]
        return line.bookings.popleft()

    def _can_start(self, line: _Line | Booking) -> bool:
        first, second = line.players
        if not (first.is_free and second.is_free):
            return False
        if first.host_clock or second.host_clock:
            booking = line if isinstance(line, Booking) else line.bookings[0]
            return all(one.loaded_for is booking for one in line.players if one.host_clock)
        return self._is_admitted(line)

    def _is_admitted(self, line: _Line | Booking) -> bool:
        first, second = line.players
        if line.source is not Source.EVENT and (
            first.is_kept_for_event or second.is_kept_for_event
        ):
            return False
        if line.source not in CHALLENGES:
            return True
        asker_is_first = line.owner is not None and line.owner.player is first
        return self._admits(first, second) if asker_is_first else self._admits(second, first)
