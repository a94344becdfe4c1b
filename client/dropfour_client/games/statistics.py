"""Estimates of strength, with their intervals, from pairs of games.

The two games of a pair share an opening, so the pair is the sample. It gives A 0, 0.5, 1, 1.5 or 2
points, and the five counts are a pentanomial. The interval, the likelihood of superiority and the
SPRT all come from one profile likelihood of A's mean score. Unlike a normal approximation, it
needs no variance, and so stays honest when every pair has had the same result.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Pentanomial = Sequence[float]

# The score of a bot that loses one game in a million. Nothing beyond it can be measured.
LARGEST_ELO = 2400.0

_PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
_Z95 = NormalDist().inv_cdf(0.975)
_PRECISION = 1e-10


class EloEstimate(NamedTuple):
    """A's lead in Elo, its 95% bounds, and the likelihood that the lead is positive."""

    elo: float
    low: float
    high: float
    superiority: float

    @property
    def is_decisive(self) -> bool:
        """Whether the interval leaves out zero, and so shows which side is stronger."""
        return not self.low <= 0 <= self.high

    @property
    def half_width(self) -> float:
        """After a clean sweep, only one side has a bound to measure to."""
        if self.high == LARGEST_ELO or self.low == -LARGEST_ELO:
            return self.elo - self.low if self.high == LARGEST_ELO else self.high - self.elo
        return (self.high - self.low) / 2


class Share(NamedTuple):
    """A proportion and its 95% bounds."""

    value: float
    low: float
    high: float


def score_at(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_at(score: float) -> float:
    if not score_at(-LARGEST_ELO) < score < score_at(LARGEST_ELO):
        return math.copysign(LARGEST_ELO, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def estimate(pairs: Pentanomial, *, weight: float = 1.0) -> EloEstimate:
    """`weight` is the share of the pairs that count as evidence."""
    total = sum(pairs)
    if not total:
        return EloEstimate(0.0, -LARGEST_ELO, LARGEST_ELO, 0.5)
    score = sum(count * value for count, value in zip(pairs, _PAIR_SCORES, strict=True)) / total

    def deviations(other: float) -> float:
        return math.sqrt(max(0.0, -2 * weight * log_likelihood(pairs, other)))

    def bound(outside: float) -> float:
        inside = score
        while abs(outside - inside) > _PRECISION:
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if deviations(middle) < _Z95 else (inside, middle)
        return elo_at(inside)

    # A clean sweep would be an infinite lead, so it is rated as if one game had been drawn.
    one_draw = 0.25 / total
    return EloEstimate(
        elo=elo_at(min(max(score, one_draw), 1 - one_draw)),
        low=bound(0.0),
        high=bound(1.0),
        superiority=NormalDist().cdf(math.copysign(deviations(0.5), score - 0.5)),
    )


def log_likelihood(pairs: Pentanomial, score: float) -> float:
    """How well the best distribution with mean `score` explains the pairs; 0 at their own mean.

    That distribution divides each observed frequency by 1 + tilt * (pair's score - mean). Where
    the tilt reaches a limit, the rest of its mass lies on an extreme result not yet seen.
    """
    seen = [(n, value - score) for n, value in zip(pairs, _PAIR_SCORES, strict=True) if n]
    low, high, tilt = -1 / (1 - score), 1 / score, 0.0
    while True:
        slope = curvature = 0.0
        for count, gap in seen:
            pull = gap / (1 + tilt * gap)
            slope += count * pull
            curvature += count * pull * pull
        # Newton's method, falling back on bisection where a step would leave the bracket.
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        step = slope / curvature if curvature else 0.0
        if slope * step <= _PRECISION**2 or high - low <= _PRECISION * (1 + abs(tilt)):
            return -sum(count * math.log1p(tilt * gap) for count, gap in seen)
        tilt = tilt + step if low < tilt + step < high else (low + high) / 2


def share(hits: float, trials: int, *, distinct: int | None = None) -> Share:
    """Wilson's interval, as wide as for `distinct` trials when the others were repeats."""
    if not trials:
        return Share(0.0, 0.0, 1.0)
    value, spread = hits / trials, _Z95**2 / (distinct or trials)
    middle = (value + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    return Share(
        value, max(0.0, min(value, middle - margin)), min(1.0, max(value, middle + margin))
    )
