"""A tuning: rounds of trials, and then a test of what they found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from dropfour_bots.spec import Spec
from dropfour_client.games.openings import Openings
from dropfour_client.lab.match.batches import Batch, Batches, Options
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.tally import Played
from dropfour_client.lab.tuning.ranges import Range
from dropfour_client.lab.tuning.spsa import Places, Spsa

TRIAL_GAMES = 4

# A round's trials all start from the same places, so they can be played at once. Its size never
# depends on the workers, so that a seed gives the same result anywhere.
_ROUNDS = 50
_SMALLEST_ROUND = 2

Values = dict[str, float]


@dataclass(frozen=True)
class Tuner:
    """`plan` has the bot on both sides, and the number of games of the final test."""

    plan: MatchPlan
    openings: Openings
    ranges: list[Range]
    spsa: Spsa

    @property
    def start(self) -> Values:
        return {one.name: one.start for one in self.ranges}

    @property
    def best(self) -> Values:
        return self._values(self.spsa.best)

    @property
    def test_options(self) -> Options:
        return _as_options(self.best), _as_options(self.start)

    def spec(self, values: Values) -> Spec:
        return self.plan.specs[0].with_options(**_as_options(values))

    def try_ends(self, batches: Batches) -> None:
        """A value that the bot refuses should cost no games."""
        low, high = (_as_options(self._values([end] * len(self.ranges))) for end in (0, 1))
        list(batches.play([Batch([], (low, high)), Batch([], self.test_options)]))

    def rounds(self, batches: Batches, on_game: Callable[[Played], None]) -> Iterator[None]:
        """Yield after each round, when `spsa` is fit to be saved."""
        spsa, seed = self.spsa, f"tuning {self.plan.seed}"
        games = replace(self.plan, games=spsa.trials * TRIAL_GAMES, seed=seed)
        orders = games.orders(self.openings.stream(seed))
        orders = islice(orders, spsa.done * TRIAL_GAMES, None)
        size = max(spsa.trials // _ROUNDS, _SMALLEST_ROUND)
        steps = [one.least_step for one in self.ranges]
        while numbers := range(spsa.done, min(spsa.done + size, spsa.trials)):
            trials = [spsa.propose(Random(f"{seed} {number}"), steps) for number in numbers]
            reports = batches.play(
                Batch(
                    list(islice(orders, TRIAL_GAMES)),
                    (_as_options(self._values(plus)), _as_options(self._values(minus))),
                    number * TRIAL_GAMES,
                )
                for number, (_, plus, minus) in zip(numbers, trials, strict=True)
            )
            for trial, report in zip(trials, reports, strict=True):
                spsa.learn(trial, sum(game.half_points - 1 for game in report.games) / TRIAL_GAMES)
                for game in report.games:
                    on_game(game)
            yield

    def test(self) -> Match:
        """The values found against those at the start, on seeds that no trial has had."""
        specs = self.spec(self.best), self.spec(self.start)
        return Match(replace(self.plan, specs=specs), self.openings)

    def _values(self, places: Places) -> Values:
        return {one.name: one.at(place) for one, place in zip(self.ranges, places, strict=True)}


def _as_options(values: Values) -> dict[str, str]:
    return {name: str(value) for name, value in values.items()}
