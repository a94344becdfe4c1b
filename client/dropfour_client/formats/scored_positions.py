"""Positions with the score of every column, as CSV or as NumPy's arrays."""

import csv
import io
from collections.abc import Sequence
from typing import IO

from dropfour_protocol import Board, Rules, format_moves

Rows = Sequence[tuple[tuple[int, ...], tuple[int | None, ...]]]

# Below every score, so that the greatest of a row is always a legal move's.
_FULL_COLUMN = -128


def write_csv(file: IO[bytes], rows: Rows, rules: Rules) -> None:
    """A full column's cell is empty. Every cell is our own, so none needs guarding."""
    named = {} if rules.is_standard else {"rules": str(rules)}
    text = io.TextIOWrapper(file, encoding="ascii", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["moves", *(f"column_{column + 1}" for column in range(rules.columns)), *named])
    writer.writerows(
        [format_moves(moves, rules) or "-", *scores, *named.values()] for moves, scores in rows
    )
    text.detach()


def write_npz(file: IO[bytes], rows: Rows, rules: Rules) -> None:
    import numpy as np

    from dropfour_bots.observations import observe

    planes = np.empty((len(rows), rules.rows, rules.columns, 2), np.int8)
    scores = np.empty((len(rows), rules.columns), np.int8)
    for index, (moves, exact) in enumerate(rows):
        planes[index] = observe(Board.after(moves, rules))["observation"]
        scores[index] = [_FULL_COLUMN if score is None else score for score in exact]
    np.savez_compressed(
        file,
        moves=np.array([format_moves(moves, rules) for moves, _ in rows]),
        observation=planes,
        action_mask=(scores != _FULL_COLUMN).astype(np.int8),
        scores=scores,
        rules=np.array(str(rules)),
    )


WRITERS = {".csv": write_csv, ".npz": write_npz}
