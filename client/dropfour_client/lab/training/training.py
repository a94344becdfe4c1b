"""Teaching a bot by playing it, from the empty board with alternating seats."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from dropfour_bots.built_in import built_in_options
from dropfour_bots.move_tree.text import read_tree
from dropfour_bots.move_tree.tree import MoveTree
from dropfour_bots.registry import BUILT_IN
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.playing import play_match, tally_match
from dropfour_client.lab.match.tally import MatchTally, Played
from dropfour_protocol import DropfourError
from dropfour_protocol.files import FileLock

_CURVE_POINTS = 10
_SHORTEST_STRETCH = 10
_MOST_TEST_GAMES = 1000
_TEST_PARALLEL = 32


@dataclass
class Training:
    """A is the pupil. A learner, which has a `memory`, is also tested before and after."""

    plan: MatchPlan
    memory: Path | None
    total: MatchTally = field(default_factory=MatchTally)
    curve: list[MatchTally] = field(default_factory=list)
    before: MatchTally | None = None
    after: MatchTally | None = None

    @classmethod
    def prepare(cls, plan: MatchPlan) -> "Training":
        """Refuse a pupil that cannot learn, before any game is spent on it."""
        pupil, teacher = plan.specs
        if pupil.kind == "python":
            return cls(plan, None)
        if (memory := pupil.memory) is None:
            pupils = ", ".join(kind for kind, bot in BUILT_IN.items() if bot.training)
            raise DropfourError(f"{pupil.label} does not learn; train {pupils} or your own Bot")
        if built_in_options(pupil) == built_in_options(pupil.frozen()):
            raise DropfourError(f"{pupil} learns nothing; leave out {', '.join(memory.freeze)}")
        path = memory.path(pupil.options, plan.rules)
        FileLock(path, holder="dropfour train").release()
        pupil = pupil.with_options(**{memory.option: str(path)})
        return cls(replace(plan, specs=(pupil, teacher)), path)

    @property
    def test_games(self) -> int:
        """A tenth as many as the training, in whole pairs."""
        return min(2 * max(1, self.plan.games // 20), _MOST_TEST_GAMES) if self.memory else 0

    def remembered(self) -> MoveTree | None:
        return (
            read_tree(self.memory, self.plan.rules)
            if self.memory and self.memory.exists()
            else None
        )

    def run(self, on_game: Callable[[Played], None]) -> None:
        self.before = self._test("before", on_game)
        self._train(on_game)
        self.after = self._test("after", on_game)

    def _train(self, on_game: Callable[[Played], None]) -> None:
        pairs = -(-self.plan.games // (2 * _CURVE_POINTS))
        stretch = max(2 * pairs, _SHORTEST_STRETCH)
        with closing(play_match(self.plan)) as games:
            for game in games:
                if game.number % stretch == 0:
                    self.curve.append(MatchTally())
                self.curve[-1].add(game)
                self.total.add(game)
                on_game(game)

    def _test(self, when: str, on_game: Callable[[Played], None]) -> MatchTally | None:
        if not self.test_games:
            return None
        a, b = (spec.frozen() for spec in self.plan.specs)
        test = replace(
            self.plan,
            specs=(a, b),
            games=self.test_games,
            seed=f"{when} {self.plan.seed}",
            tag=f"{self.plan.tag}-{when}",
            parallel=_TEST_PARALLEL,
        )
        return tally_match(test, on_game)
