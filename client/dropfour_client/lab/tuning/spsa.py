"""Simultaneous perturbation stochastic approximation (Spall, 1992), on places from 0 to 1.

A trial nudges every option at once, each in a random direction, and plays that bot against the one
nudged the other way. Each option then moves towards the winner. The answer is the average place
over the later rounds, which is far steadier than the last one.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct

_FIRST_NUDGE, _LAST_NUDGE = 0.25, 0.15
# How far the first trials move a place, were one side to win them all, times the root of their
# number: so that chance alone wanders the same distance in a short run as in a long one.
_GAIN = 1.0
_LARGEST_STEP = 0.15
_GAIN_DECAY = 0.602
_UNAVERAGED = 0.4

Places = list[float]


class TuningTrial(NamedTuple):
    directions: list[int]
    plus: Places
    minus: Places


class Spsa(Struct):
    """`done` of the `trials` are played. `sums` add up the places after `averaged` of them."""

    trials: int
    places: Places
    sums: Places
    done: int = 0
    averaged: int = 0

    @classmethod
    def start(cls, trials: int, places: Places) -> "Spsa":
        return cls(trials, places, [0.0] * len(places))

    @property
    def best(self) -> Places:
        return [total / self.averaged for total in self.sums] if self.averaged else self.places

    def propose(self, rng: Random, least_steps: Sequence[float]) -> TuningTrial:
        nudge = _FIRST_NUDGE + (_LAST_NUDGE - _FIRST_NUDGE) * self.done / self.trials
        directions = [rng.choice((-1, 1)) for _ in self.places]
        plus, minus = (
            [
                _inside(place + side * direction * max(nudge, step / 2))
                for place, direction, step in zip(self.places, directions, least_steps, strict=True)
            ]
            for side in (1, -1)
        )
        return TuningTrial(directions, plus, minus)

    def learn(self, trial: TuningTrial, lead: float) -> None:
        """`lead` runs from 1, if `plus` won every game, to -1."""
        gain = min(_GAIN / self.trials**0.5, _LARGEST_STEP)
        gain /= (1 + 10 * self.done / self.trials) ** _GAIN_DECAY
        self.places = [
            _inside(place + gain * lead * direction)
            for place, direction in zip(self.places, trial.directions, strict=True)
        ]
        self.done += 1
        if self.done > _UNAVERAGED * self.trials:
            self.sums = [total + place for total, place in zip(self.sums, self.places, strict=True)]
            self.averaged += 1


def _inside(place: float) -> float:
    return min(max(place, 0.0), 1.0)
