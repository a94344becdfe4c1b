"""A game's clocks. Time is always an argument, in milliseconds."""

from math import inf

from msgspec import Struct

from dropfour_protocol.messages import LADDER_BANK_MS, LADDER_MOVE_MS
from dropfour_server.refusal import Refusal


class TimeControl(Struct, frozen=True, gc=False):
    """`move_ms` is free on every move; time beyond it comes out of the game's `bank_ms`."""

    move_ms: int
    bank_ms: int


BOT_LADDER = TimeControl(LADDER_MOVE_MS, LADDER_BANK_MS)
HUMAN_LADDER = TimeControl(30_000, 300_000)


class Clock(Struct, frozen=True, gc=False, array_like=True):
    """One seat's clock, as it stands between its turns. An untimed seat has infinite `move_ms`."""

    move_ms: float
    bank_ms: float
    grace_ms: float
    used_ms: float = 0.0

    @classmethod
    def start(cls, control: TimeControl | None, grace_ms: float) -> "Clock":
        if control is None:
            return cls(inf, 0, grace_ms)
        return cls(control.move_ms, control.bank_ms, grace_ms)

    @property
    def allowed_ms(self) -> float:
        """The longest that the next move may take."""
        return self.move_ms + self.bank_ms + self.grace_ms

    def within(self, longest: TimeControl) -> "Clock":
        """What does not fit into the move goes to the bank, as far as that has room."""
        move_ms = min(self.move_ms, longest.move_ms)
        bank_ms = min(self.move_ms - move_ms + self.bank_ms, longest.bank_ms)
        return Clock(move_ms, bank_ms, self.grace_ms, self.used_ms)

    def charge(self, elapsed_ms: float) -> "Clock":
        """The clock after a move. A negative bank means that the move came too late."""
        overrun = elapsed_ms - self.move_ms - self.grace_ms
        bank_ms = self.bank_ms - overrun if overrun > 0 else self.bank_ms
        return Clock(self.move_ms, bank_ms, self.grace_ms, self.used_ms + elapsed_ms)

    def left(self, elapsed_ms: float) -> tuple[int, int] | tuple[None, None]:
        """What remains of the move and of the bank. The grace is never shown."""
        if self.move_ms == inf:
            return None, None
        if self.bank_ms < 0:
            return 0, 0
        if elapsed_ms <= self.move_ms:
            return int(self.move_ms - elapsed_ms), int(self.bank_ms)
        return 0, max(0, int(self.move_ms + self.bank_ms - elapsed_ms))


def requested_control(move_ms: int | None, bank_ms: int | None) -> TimeControl | None:
    if move_ms is None and bank_ms is None:
        return None
    if not move_ms and not bank_ms:
        raise Refusal("bad_clock", "a clock needs some time in move_ms or in bank_ms")
    return TimeControl(move_ms or 0, bank_ms or 0)
