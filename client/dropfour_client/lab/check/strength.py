"""Measures strength with no opponent, by how often a bot's move keeps the exact result."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import islice

from dropfour_bots.review import exact_columns, review_of
from dropfour_client.games.solvable import Solved, solvable_choices
from dropfour_client.games.statistics import share
from dropfour_client.lab.match.blunders import STAGES, Blunders, describe_blunder, stage_of
from dropfour_protocol import Rules, parse_moves
from dropfour_protocol.rules import STANDARD

# From `dropfour dataset --all --positions 600 --plies 6..35 --seed 1`, so a check needs no solver.
_FILE = "strength.csv"
_DRAWN_POSITIONS = 150
_WORST = 3


def strength_positions(rules: Rules = STANDARD) -> Iterator[Solved]:
    """Fixed positions in which some move spoils the result. Any first few are a fair sample."""
    if rules.is_standard:
        return _stages_in_turn()
    return islice(solvable_choices(rules, "strength"), _DRAWN_POSITIONS)


def _stages_in_turn() -> Iterator[Solved]:
    _, *rows = csv.reader((files(__package__) / _FILE).read_text(encoding="ascii").splitlines())
    by_stage: dict[str, list[Solved]] = {stage: [] for stage in STAGES}
    for moves, *cells in rows:
        columns = exact_columns(int(cell) if cell else None for cell in cells)
        if (solved := Solved(parse_moves(moves), columns)).choice_matters:
            by_stage[stage_of(len(solved.board.moves), STANDARD)].append(solved)
    for one_of_each in zip(*by_stage.values(), strict=False):
        yield from one_of_each


@dataclass
class Strength:
    rules: Rules = STANDARD
    blunders: Blunders = field(default_factory=lambda: Blunders(side=0))

    def add(self, solved: Solved, column: int) -> None:
        self.blunders.add_move(solved.board, review_of(solved.board, column, solved.columns))

    def describe(self) -> str:
        moves = self.blunders.moves
        kept = share(moves - self.blunders.count, moves)
        stages = (
            f"{name} {1 - bad / made:.0%}"
            for name, (bad, made) in self.blunders.by_stage.items()
            if made
        )
        worst = list(map(describe_blunder, self.blunders.to_study()[:_WORST]))
        to_study = f". To study (columns {self.rules.column_span}):" if worst else ""
        return "\n".join(
            [
                f"{kept.value:.0%} of {moves} moves keep the exact result "
                f"(95%: {kept.low:.0%} to {kept.high:.0%})",
                f"By stage: {', '.join(stages)}{to_study}",
                *worst,
            ]
        )
