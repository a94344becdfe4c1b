"""A match's terms: games between two bots, in pairs from one opening, seats swapped."""

import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_client.display.words import one_line
from dropfour_client.games.openings import Opening
from dropfour_client.lab.match.tally import SIDES
from dropfour_protocol.files import FileError
from dropfour_protocol.messages import Schedule
from dropfour_protocol.rules import STANDARD, Rules

DEFAULT_GAMES = 100
DEFAULT_MOVE_MS = 100
MOST_GAMES = 1_000_000

_LONGEST_TITLE = 40
_SEED_BITS = 48


@dataclass(frozen=True)
class MatchPlan:
    """Up to `parallel` games run at once, as far as that is fair."""

    specs: tuple[Spec, Spec]
    games: int
    move_ms: int
    seed: int | str
    parallel: int = 1
    bank_ms: int = 0
    frozen_dice: bool = False  # Every game gets the same seed.
    logs: tuple[Path, Path] | None = None
    # In every game's id, so that saved games can be told apart.
    tag: str = field(default_factory=lambda: os.urandom(4).hex())
    rules: Rules = STANDARD
    limits: Limits = field(default_factory=Limits.from_environment)

    @property
    def titles(self) -> tuple[str, str]:
        """What people call the two bots."""
        a, b = (_title(spec) for spec in self.specs)
        return (a, b) if a != b else (f"{a} (A)", f"{b} (B)")

    @property
    def tables(self) -> int:
        """Games at once. Each has its own pair of bots, and needs one core."""
        if self.parallel == 1 or self.is_instant or self.has_memory:
            return 1
        from dropfour_bots.isolation.cores import usable_cores

        return min(usable_cores(self.parallel), (self.games + 1) // 2)

    @property
    def is_instant(self) -> bool:
        return all(spec.is_instant for spec in self.specs)

    @property
    def has_memory(self) -> bool:
        """A learner's memory has one writer, so the learner cannot be doubled."""
        return any(spec.memory for spec in self.specs)

    def lent_specs(self, scratch: Path) -> list[Spec]:
        """The bots as they play: a match leaves the house learner's memory as it was."""
        return [_lend_memory(self.specs[s], scratch / f"memory-{s}.txt", self.rules) for s in SIDES]

    def conditions(self, *, advised: bool = False) -> Conditions:
        return Conditions(
            self.move_ms,
            self.bank_ms,
            str(self.seed),
            advised=advised,
            rules=self.rules,
            names_games=True,
        )

    def orders(self, openings: Iterable[Opening]) -> Iterator[Schedule]:
        a, b = self.titles
        rng = Random(f"games {self.seed}")
        twice = (opening for opening in openings for _ in SIDES)
        seed = rng.getrandbits(_SEED_BITS)
        for number, opening in zip(range(self.games), twice, strict=False):
            yield Schedule(
                game=f"{self.tag}-{number + 1}",
                players=(b, a) if number % 2 else (a, b),
                opening=opening,
                move_ms=self.move_ms,
                bank_ms=self.bank_ms,
                seed=seed,
            )
            seed = seed if self.frozen_dice else rng.getrandbits(_SEED_BITS)


def _lend_memory(spec: Spec, copy: Path, rules: Rules) -> Spec:
    """Give a learner that names no memory a copy of the house learner's."""
    if not (spec.memory and spec.uses_house_memory):
        return spec
    original = spec.memory.default_path(rules)
    try:
        shutil.copyfile(original, copy)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise FileError(f"cannot copy {original}: {error.strerror}") from error
    return spec.with_options(**{spec.memory.option: str(copy)})


def _title(spec: Spec) -> str:
    text = one_line(str(spec))
    return text if len(text) <= _LONGEST_TITLE else one_line(spec.label[:_LONGEST_TITLE])
