"""How slow bots are kept from taking all of a quick bot's time on the ladder."""

from dataclasses import dataclass
from math import inf

SLOW_MS = 15_000  # For one seat in one game.
_REMEMBERED_MS = 600_000


@dataclass(slots=True)
class Pace:
    """A bot that was kept waiting then meets, for a while, only those who have long been quick."""

    pairs_at_once: int = 1
    quick_from_ms: float = inf
    _wary_until_ms: float = 0.0

    def is_quick(self, now_ms: float) -> bool:
        return self.quick_from_ms <= now_ms

    def trusts(self, other: "Pace", now_ms: float) -> bool:
        is_slow = now_ms < self.quick_from_ms < inf
        if is_slow or now_ms >= self._wary_until_ms:
            return True
        # One quick game is easily had under a new name.
        long_ago_ms = max(now_ms - _REMEMBERED_MS, self.quick_from_ms + SLOW_MS)
        return other.quick_from_ms <= min(now_ms, long_ago_ms)

    def note(self, opponent: "Pace", taken_ms: float, now_ms: float) -> None:
        """This bot has taken so long over a ladder game, or over getting ready for one."""
        if taken_ms > SLOW_MS:
            self.quick_from_ms = now_ms + _REMEMBERED_MS
            # Twice, since the rest of the pair may use up half of it.
            earned_ms = 2 * taken_ms / opponent.pairs_at_once
            opponent._wary_until_ms = max(opponent._wary_until_ms, now_ms) + earned_ms
        elif self.quick_from_ms == inf:
            self.quick_from_ms = now_ms
