"""Measures strength with no opponent, by how often a bot's move keeps the exact result."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files

from dropfour_bots.review import MoveReview, review_of
from dropfour_bots.scores import Bounds
from dropfour_client.games.statistics import share
from dropfour_client.lab.match.blunders import STAGES, Blunders, describe_blunder, stage_of
from dropfour_protocol import Board, parse_moves

# From `dropfour dataset --all --positions 600 --plies 6..35 --seed 1`, so a check needs no solver.
_FILE = "strength.csv"
_WORST = 3

Scores = tuple[int | None, ...]


def strength_positions() -> Iterator[tuple[Board, Scores]]:
    """Those where some move spoils the result. The stages take turns, so any start is a sample."""
    _, *rows = csv.reader((files(__package__) / _FILE).read_text(encoding="ascii").splitlines())
    by_stage: dict[str, list[tuple[Board, Scores]]] = {stage: [] for stage in STAGES}
    for moves, *cells in rows:
        board, scores = parse_moves(moves), tuple(int(cell) if cell else None for cell in cells)
        if _review(board, scores, board.open_columns[0]).could_blunder:
            by_stage[stage_of(len(board.moves), board.rules)].append((board, scores))
    for one_of_each in zip(*by_stage.values(), strict=False):
        yield from one_of_each


@dataclass
class Strength:
    blunders: Blunders = field(default_factory=lambda: Blunders(side=0))

    def add(self, board: Board, scores: Scores, column: int) -> None:
        self.blunders.add_move(board, _review(board, scores, column))

    def describe(self) -> str:
        moves = self.blunders.moves
        kept = share(moves - self.blunders.count, moves)
        stages = (
            f"{name} {1 - bad / made:.0%}"
            for name, (bad, made) in self.blunders.by_stage.items()
            if made
        )
        worst = list(map(describe_blunder, self.blunders.to_study()[:_WORST]))
        return "\n".join(
            [
                f"{kept.value:.0%} of {moves} moves keep the exact result "
                f"(95%: {kept.low:.0%} to {kept.high:.0%})",
                f"By stage: {', '.join(stages)}{'. To study (columns 1-7):' if worst else ''}",
                *worst,
            ]
        )


def _review(board: Board, scores: Scores, column: int) -> MoveReview:
    return review_of(board, column, tuple(None if s is None else Bounds(s, s) for s in scores))
