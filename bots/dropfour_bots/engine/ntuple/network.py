"""A network, and the file that keeps it.

dropfour ntuple 1\\n       what the file is, and the version of its format
{"seed": ...}\\n           a `_Header` in JSON
weights                   little-endian int32, in the order of `tuples.lay_out`
errors                    two little-endian float32 for each weight
checksum                  CRC-32 of all the above, little-endian
"""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated

import msgspec
import numpy as np

from dropfour_bots.engine.ntuple.reading import Errors, Weights, best_column, column_values
from dropfour_bots.engine.ntuple.tuples import Layout, Tuples, are_tuples, draw_tuples, lay_out
from dropfour_protocol import Board
from dropfour_protocol.files import FileError, replacing

_VERSION = 1
_TITLE = re.compile(rb"dropfour ntuple (\d+)\n")
_LONGEST_TITLE = 32
# More than any set of tuples needs.
_LARGEST_FILE = 128 << 20
_CHECKSUM_BYTES = 4


@dataclass
class Network:
    """Everything that training needs to go on. It has learned from `games` games."""

    seed: int
    games: int
    tuples: Tuples
    layout: Layout
    weights: Weights
    errors: Errors

    @classmethod
    def untrained(cls, seed: int) -> "Network":
        tuples = draw_tuples(Random(f"tuples {seed}"))
        layout = lay_out(tuples)
        weights, errors = np.zeros(layout.size, np.int32), np.zeros((layout.size, 2), np.float32)
        return cls(seed, 0, tuples, layout, weights, errors)

    def choose(self, board: Board) -> int:
        start, steps, _ = self.layout
        return best_column(self.weights, start, steps, board.mover_discs, board.all_discs)

    def values(self, board: Board) -> dict[int, float]:
        """For the mover, of the position after each open column, from -1 to 1."""
        start, steps, _ = self.layout
        values = column_values(self.weights, start, steps, board.mover_discs, board.all_discs)
        return {column: float(values[column]) for column in board.open_columns}


class _Header(msgspec.Struct):
    seed: int
    games: Annotated[int, msgspec.Meta(ge=0)]
    tuples: Tuples


def save_network(network: Network, path: Path) -> None:
    header = msgspec.json.encode(_Header(network.seed, network.games, network.tuples))
    parts = (
        b"dropfour ntuple %d\n%b\n" % (_VERSION, header),
        network.weights.astype("<i4").tobytes(),
        network.errors.astype("<f4").tobytes(),
    )
    checksum = 0
    with replacing(path) as file:
        for part in parts:
            file.write(part)
            checksum = zlib.crc32(part, checksum)
        file.write(checksum.to_bytes(_CHECKSUM_BYTES, "little"))


def load_network(path: Path) -> Network | None:
    """Return None if there is no such file."""
    try:
        title, rest = _read(path)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    try:
        return _decode(title, rest)
    except ValueError as error:
        raise FileError(
            f"{path} is damaged; restore it from a copy, or move it away and train again"
        ) from error


def _read(path: Path) -> tuple[bytes, bytes]:
    foreign = FileError(f"{path} is not a file of ntuple weights; name another with weights=FILE")
    # Opening a pipe would wait for a writer.
    if path.exists() and not path.is_file():
        raise foreign
    with path.open("rb") as file:
        title = _TITLE.fullmatch(file.readline(_LONGEST_TITLE))
        if not title:
            raise foreign
        if (version := int(title[1])) != _VERSION:
            raise FileError(
                f"{path} holds weights in format {version}, but this Dropfour reads format "
                f"{_VERSION}; upgrade it, or name another file with weights=FILE"
            )
        return title[0], file.read(_LARGEST_FILE)


def _decode(title: bytes, rest: bytes) -> Network:
    body, checksum = memoryview(rest)[:-_CHECKSUM_BYTES], rest[-_CHECKSUM_BYTES:]
    if zlib.crc32(body, zlib.crc32(title)) != int.from_bytes(checksum, "little"):
        raise ValueError("wrong checksum")
    header_end = rest.index(b"\n") + 1
    header = msgspec.json.decode(body[:header_end], type=_Header)
    # Kernels do not check their indices, so the shapes must be right whatever the checksum says.
    if not are_tuples(header.tuples):
        raise ValueError("impossible tuples")
    layout = lay_out(header.tuples)
    weights = np.frombuffer(body, "<i4", count=layout.size, offset=header_end)
    errors = np.frombuffer(body, "<f4", offset=header_end + weights.nbytes).reshape(layout.size, 2)
    arrays = weights.astype(np.int32), errors.astype(np.float32)
    return Network(header.seed, header.games, header.tuples, layout, *arrays)
