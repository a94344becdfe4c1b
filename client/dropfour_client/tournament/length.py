"""How many rounds a graded run plays, where `--games` does not say."""

import math
import time
from collections.abc import Callable, Container, Sequence

from dropfour_client.tournament.model import Entry

GAMES_A_GRADE = 200
# Of Gradescope's ten minutes, less time to start and to write the results.
_GRADESCOPE_SECONDS = 480
_MOST_GROWTH = 10


def rounds_for_grades(entries: Sequence[Entry], broken: Container[str] = ()) -> int:
    """Enough for each working entry to have GAMES_A_GRADE. Games against the `broken` are void."""
    working = [entry for entry in entries if not entry.problem and entry.name not in broken]
    is_gauntlet = any(entry.in_gauntlet for entry in entries)
    opponents = sum(entry.in_gauntlet for entry in working) if is_gauntlet else len(working) - 1
    return math.ceil(GAMES_A_GRADE / 2 / opponents) if opponents > 0 else 1


class GradescopeBudget:
    """The time left on Gradescope. Each stage of rounds is planned to take half of it at most."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._stage_began = now()
        self._ends_at = self._stage_began + _GRADESCOPE_SECONDS
        self._played = 0

    def has(self, seconds: float) -> bool:
        """Whether a stage may take this long."""
        return seconds <= (self._ends_at - self._now()) / 2

    def affordable(self, played: int) -> int:
        """How many rounds there is time for in all, now that these are played."""
        now = self._now()
        pace = (now - self._stage_began) / max(played - self._played, 1)
        self._stage_began, self._played = now, played
        more = int(max(self._ends_at - now, 0) / 2 / max(pace, 1e-3))
        return min(played + more, _MOST_GROWTH * played)
