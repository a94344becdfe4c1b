"""A network, and the file that keeps it.

dropfour ntuple 1\\n       what the file is, and the version of its format
{"seed": ...}\\n           a `_Header` in JSON
weights                   little-endian int32, in the order of `tuples.lay_out`
errors                    two little-endian float32 for each weight
checksum                  CRC-32 of all the above, little-endian
"""

import math
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import IO, Annotated

import msgspec
import numpy as np

from dropfour_bots.engine.ntuple.method import ONE
from dropfour_bots.engine.ntuple.tuples import (
    Errors,
    Indices,
    Layout,
    Tuples,
    Weights,
    are_tuples,
    draw_tuples,
    lay_out,
)
from dropfour_protocol import Board, Rules, Seat
from dropfour_protocol.files import FileError, replacing
from dropfour_protocol.rules import STANDARD

_VERSION = 1
_TITLE = re.compile(rb"dropfour ntuple (\d+)\n")
_LONGEST_TITLE = 32
_LONGEST_HEADER = 1 << 20
_CHECKSUM_BYTES = 4


@dataclass
class Network:
    """Everything that training needs to go on. It has learned from `games` games.

    One that `is_careful` learned among players who never allow a win at once, and so has no value
    for a move that does. Those of releases 1.0 and 1.1 learned such values.
    """

    seed: int
    games: int
    tuples: Tuples
    layout: Layout
    weights: Weights
    errors: Errors
    rules: Rules
    is_careful: bool = False

    @classmethod
    def untrained(cls, seed: int, rules: Rules = STANDARD) -> "Network":
        tuples = draw_tuples(Random(f"tuples {seed}"), rules)
        layout = lay_out(tuples, rules)
        weights, errors = np.zeros(layout.size, np.int32), np.zeros((layout.size, 2), np.float32)
        return cls(seed, 0, tuples, layout, weights, errors, rules)

    def indices(self, board: Board) -> Indices:
        start, steps, _ = self.layout
        seats, cells = (
            [ply & 1 for ply in range(len(board.moves))],
            _cells_of(board.moves, self.rules),
        )
        indices: Indices = start + steps[seats, cells].sum(axis=0, dtype=np.uint32)
        return indices

    def look(self, board: Board) -> tuple[int, dict[int, float]]:
        """One ply ahead: a win or else the best move, leftmost first, and the mover's values."""
        columns, seat = board.open_columns, board.to_move
        cells = [column * self.rules.stride + board.moves.count(column) for column in columns]
        totals = self.weights[self.indices(board) + self.layout.steps[seat, cells]].sum(axis=1)
        sign = 1 if seat is Seat.FIRST else -1
        worth: dict[int, float] = dict(zip(columns, (sign * totals).tolist(), strict=True))
        if self.is_careful and (safe := safe_columns(board) or board.winning_columns(seat.other)):
            worth |= {column: -math.inf for column in columns if column not in safe}
        worth |= dict.fromkeys(board.winning_columns(seat), math.inf)
        return max(worth, key=worth.__getitem__), {c: math.tanh(worth[c] / ONE) for c in columns}

    def choose(self, board: Board) -> int:
        return self.look(board)[0]


def safe_columns(board: Board) -> list[int]:
    """Those after which the opponent cannot win at once."""
    opponent = board.to_move.other
    return [c for c in board.open_columns if not board.drop(c).winning_columns(opponent)]


def _cells_of(moves: tuple[int, ...], rules: Rules) -> list[int]:
    return [column * rules.stride + moves[:ply].count(column) for ply, column in enumerate(moves)]


class _Header(msgspec.Struct):
    seed: int
    games: Annotated[int, msgspec.Meta(ge=0)]
    tuples: Tuples
    rules: Rules = STANDARD
    careful: bool = False


def save_network(network: Network, path: Path) -> None:
    """No thread may be training it."""
    header = _Header(network.seed, network.games, network.tuples, network.rules, network.is_careful)
    parts = (
        b"dropfour ntuple %d\n%b\n" % (_VERSION, msgspec.json.encode(header)),
        network.weights.astype("<i4", copy=False).data,
        network.errors.astype("<f4", copy=False).data,
    )
    checksum = 0
    with replacing(path) as file:
        for part in parts:
            file.write(part)
            checksum = zlib.crc32(part, checksum)
        file.write(checksum.to_bytes(_CHECKSUM_BYTES, "little"))


def load_network(path: Path, rules: Rules = STANDARD) -> Network | None:
    """Return None if there is no such file."""
    try:
        # Opening a pipe would wait for a writer.
        if path.exists() and not path.is_file():
            raise _foreign(path)
        with path.open("rb") as file:
            network = _decode(_read_title(file, path), file)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise FileError(
            f"{path} is damaged; restore it from a copy, or move it away and train again"
        ) from error
    if network.rules != rules:
        raise FileError(
            f"{path} holds weights for {network.rules}, not {rules}; "
            f"give --rules {network.rules}, or name another file with weights=FILE"
        )
    return network


def _foreign(path: Path) -> FileError:
    return FileError(f"{path} is not a file of ntuple weights; name another with weights=FILE")


def _read_title(file: IO[bytes], path: Path) -> bytes:
    if not (title := _TITLE.fullmatch(file.readline(_LONGEST_TITLE))):
        raise _foreign(path)
    if (version := int(title[1])) != _VERSION:
        raise FileError(
            f"{path} holds weights in format {version}, but this Dropfour reads format "
            f"{_VERSION}; upgrade it, or name another file with weights=FILE"
        )
    return title[0]


def _decode(title: bytes, file: IO[bytes]) -> Network:
    header = msgspec.json.decode(line := file.readline(_LONGEST_HEADER), type=_Header)
    # Kernels do not check their indices, so the shapes must be right whatever the checksum says.
    if not are_tuples(header.tuples, header.rules):
        raise ValueError("impossible tuples")
    layout = lay_out(header.tuples, header.rules)
    weights = np.fromfile(file, "<i4", layout.size).reshape(layout.size)
    errors = np.fromfile(file, "<f4", 2 * layout.size).reshape(layout.size, 2)
    checksum = zlib.crc32(errors.data, zlib.crc32(weights.data, zlib.crc32(title + line)))
    if file.read(_CHECKSUM_BYTES + 1) != checksum.to_bytes(_CHECKSUM_BYTES, "little"):
        raise ValueError("wrong checksum")
    arrays = weights.astype(np.int32, copy=False), errors.astype(np.float32, copy=False)
    return Network(
        header.seed, header.games, header.tuples, layout, *arrays, header.rules, header.careful
    )
