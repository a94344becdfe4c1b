"""How many games decide an all-or-nothing part, and whether they pass it.

The score is looked at a few times, and play stops once it is clearly on one side of the line. The
line lies a little under the mark, so that doubt goes to the student. It does not move with the
number of games, and a better result in any game can only help, so nobody gains by steering.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

MOST_GAMES = 1000

# Each is a whole number of sittings, so that a pause for a look changes no game.
_LOOKS = (60, 100, 200, 400, 700)
# In standard errors: what is clear at a look, and what is 95% sure.
_CLEAR = 3.0
_SURE = 1.645

FEWEST_GAMES = _LOOKS[0]


class Verdict(NamedTuple):
    """Whether the first `games` pass a part. While `has_passed` is None, that many are needed."""

    games: int
    has_passed: bool | None


def line(mark: float) -> float:
    """The score that passes. A bot exactly at the mark reaches it 95 times in 100."""
    return mark - _SURE * _error(mark, MOST_GAMES)


def judge(points: Sequence[float], mark: float, most: int = MOST_GAMES) -> Verdict:
    """The verdict on the `points` of each game so far, in the order of the timetable."""
    needed = line(mark)
    for games in [*(look for look in _LOOKS if look < most), most]:
        if len(points) < games:
            break
        lead = math.fsum(points[:games]) / games - needed
        if games == most or abs(lead) > _CLEAR * _error(needed, games):
            return Verdict(games, lead >= 0)
    return Verdict(games, None)


def is_surely_above(points: Sequence[float], mark: float) -> bool:
    """The test for games that a time limit cut short. Being slow must not earn any doubt."""
    games = len(points)
    return games > 0 and math.fsum(points) / games >= mark + _SURE * _error(mark, games)


def _error(score: float, games: int) -> float:
    return math.sqrt(max(score * (1 - score), 0) / games)
