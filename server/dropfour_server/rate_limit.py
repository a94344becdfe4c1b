"""How fast one connection may talk. The numbers are in `limits`, and the gateway waits."""

from dropfour_protocol import messages as wire
from dropfour_server import limits

# A move answers a turn, so the server itself sets the pace of good ones.
_CHEAP = {wire.Move: 0, wire.Ready: 1, wire.Challenge: 1}


def price(kind: type[wire.ToServer], *, is_request: bool) -> int:
    """The points for one message. A request is one that may need the store."""
    return limits.REQUEST_POINTS if is_request else _CHEAP.get(kind, limits.MESSAGE_POINTS)


class MessageBudget:
    """Points, earned with time and spent on messages. A connection in debt is not read."""

    __slots__ = ("_points", "_settled_at", "in_debt")

    def __init__(self, now: float) -> None:
        self._settled_at = now
        self.refill()

    def refill(self) -> None:
        self._points = float(limits.SAVED_POINTS)
        self.in_debt = False  # Stored, because it is read for every frame.

    def spend(self, points: float) -> None:
        self._points -= points
        self.in_debt = self._points < 0

    def spend_on_excess(self, excess_bytes: int) -> None:
        """For a frame that is longer than its messages excuse."""
        self.spend(limits.MESSAGE_POINTS + excess_bytes / limits.BYTES_PER_POINT)

    def settle(self, now: float) -> float:
        """Add what was earned by `now`, and return the seconds until any debt is paid."""
        earned = (now - self._settled_at) * limits.POINTS_PER_SECOND
        self._points = min(self._points + earned, limits.SAVED_POINTS)
        self._settled_at = now
        self.in_debt = self._points < 0
        return max(0, -self._points / limits.POINTS_PER_SECOND)
