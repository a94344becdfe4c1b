"""Uploads that are still arriving. Each is a nameless file, so a cut-off one leaves nothing."""

import tempfile
from dataclasses import dataclass, field
from typing import IO

from dropfour_protocol.uploads import MOST_BYTES, Upload
from dropfour_server import limits
from dropfour_server.arena import Peer
from dropfour_server.refusal import Refusal

_LONGEST_FILE_NAME = 100


@dataclass
class _Transfer:
    of: tuple[str, str, int]
    content: IO[bytes] = field(default_factory=tempfile.TemporaryFile)


class Transfers:
    def __init__(self) -> None:
        self._open: dict[Peer, _Transfer] = {}  # The longest silent comes first.

    def add(self, peer: Peer, piece: Upload) -> IO[bytes] | None:
        """After the last piece, return the whole, for the caller to close."""
        of = piece.name, piece.file, piece.size
        if piece.offset == 0:
            self.drop(peer)
            _check(piece)
            if len(self._open) >= limits.UPLOADS_AT_ONCE:
                self.drop(next(iter(self._open)))
            self._open[peer] = _Transfer(of)
        transfer, end = self._open.get(peer), piece.offset + len(piece.data)
        if not transfer or (transfer.of, transfer.content.tell()) != (of, piece.offset):
            self.drop(peer)
            raise Refusal("bad_upload", "that piece does not follow the last; start again")
        if not piece.offset < end <= piece.size:
            self.drop(peer)
            raise Refusal("bad_upload", "a piece must hold data, and end within the `size`")
        transfer.content.write(piece.data)
        del self._open[peer]
        if end == piece.size:
            return transfer.content
        self._open[peer] = transfer
        return None

    def drop(self, peer: Peer) -> None:
        if transfer := self._open.pop(peer, None):
            transfer.content.close()


def _check(piece: Upload) -> None:
    is_plain = piece.file.isprintable() and not {"/", "\\"} & set(piece.file)
    if not (is_plain and piece.file.strip(". ") and len(piece.file) <= _LONGEST_FILE_NAME):
        cure = f"use up to {_LONGEST_FILE_NAME} printable characters, and no slash"
        raise Refusal("bad_upload", f"{piece.file[:40]!a} cannot be a file's name; {cure}")
    if not piece.size:
        raise Refusal("bad_upload", f"{piece.file} is empty")
    if piece.size > MOST_BYTES:
        raise Refusal("limit", f"{piece.file} is larger than the limit of {MOST_BYTES >> 20} MB")
