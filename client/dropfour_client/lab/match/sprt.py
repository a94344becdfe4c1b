"""The sequential probability ratio test, on pairs of games."""

import math
from dataclasses import dataclass
from typing import Literal

from dropfour_client.games.statistics import Pentanomial, log_likelihood, score_at
from dropfour_protocol import DropfourError

Hypothesis = Literal["H0", "H1"]

_WIDEST_ELO = 1000


@dataclass(frozen=True)
class Sprt:
    """H0: A leads by `elo0`. H1: by `elo1`. `alpha` is the rate of false H1, `beta` of H0."""

    elo0: float = 0.0
    elo1: float = 30.0
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -_WIDEST_ELO <= self.elo0 < self.elo1 <= _WIDEST_ELO:
            raise DropfourError(
                f"--elo0 ({self.elo0:g}) must be below --elo1 ({self.elo1:g}), "
                f"and both from -{_WIDEST_ELO} to {_WIDEST_ELO}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise DropfourError(
                "--alpha and --beta are error rates above 0 and below 0.5, like 0.05"
            )

    @property
    def bounds(self) -> tuple[float, float]:
        """Wald's: the log-likelihood ratios at which H0 and H1 are accepted."""
        return (
            math.log(self.beta) - math.log(1 - self.alpha),
            math.log(1 - self.beta) - math.log(self.alpha),
        )

    def log_ratio(self, pairs: Pentanomial, *, weight: float = 1.0) -> float:
        """`weight` is the share of the pairs that count as evidence."""
        null, alternative = (log_likelihood(pairs, score_at(e)) for e in (self.elo0, self.elo1))
        return weight * (alternative - null)

    def accepted(self, pairs: Pentanomial, *, weight: float = 1.0) -> Hypothesis | None:
        ratio, (lower, upper) = self.log_ratio(pairs, weight=weight), self.bounds
        return "H0" if ratio <= lower else "H1" if ratio >= upper else None
