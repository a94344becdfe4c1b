"""Uploads that are still arriving. Each is a nameless file, so a cut-off one leaves nothing.

An account has one at a time. It takes only the space of the bytes that have come, and nobody else's
upload ever ends it.
"""

import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from dropfour_protocol.uploads import MOST_BYTES, Upload
from dropfour_server import limits
from dropfour_server.arena import Peer
from dropfour_server.refusal import Refusal

_LONGEST_FILE_NAME = 100


@dataclass
class _Transfer:
    author: str  # The account's token.
    of: tuple[str, str, int]
    content: IO[bytes]
    received: int = 0


class Transfers:
    """The uploads that are arriving in pieces.

    Its methods raise OSError when the temporary folder takes no more.
    """

    def __init__(self) -> None:
        self._open: dict[Peer, _Transfer] = {}
        self._senders: dict[str, Peer] = {}
        self._bytes_from: Counter[str | None] = Counter()

    @property
    def is_full(self) -> bool:
        return self._bytes_from.total() >= limits.ARRIVING_BYTES

    def begin(self, peer: Peer, first: Upload) -> None:
        """Call this only for a name that may upload."""
        self.drop(peer)
        _check(first)
        author = first.token
        self.drop(self._senders.get(author, peer))
        content = tempfile.TemporaryFile()  # noqa: SIM115
        self._open[peer] = _Transfer(author, (first.name, first.file, first.size), content)
        self._senders[author] = peer

    def add(self, peer: Peer, piece: Upload) -> IO[bytes] | None:
        """After the last piece, return the whole, for the caller to close."""
        try:
            transfer = self._expecting(peer, piece)
            transfer.content.write(piece.data)
            transfer.content.flush()
        except (Refusal, OSError):
            self.drop(peer)
            raise
        transfer.received += len(piece.data)
        self._bytes_from[peer.address] += len(piece.data)
        return self._take(peer) if transfer.received == piece.size else None

    def drop(self, peer: Peer) -> None:
        if peer in self._open:
            with suppress(OSError):  # Closing tries again to write what did not fit.
                self._take(peer).close()

    def _expecting(self, peer: Peer, piece: Upload) -> _Transfer:
        transfer, of = self._open.get(peer), (piece.name, piece.file, piece.size)
        if not transfer or (transfer.of, transfer.received) != (of, piece.offset):
            raise Refusal("bad_upload", "that piece does not follow the last; start again")
        if not 0 < len(piece.data) <= piece.size - piece.offset:
            raise Refusal("bad_upload", "a piece must hold data, and end within the `size`")
        if self.is_full or self._bytes_from[peer.address] >= limits.ARRIVING_BYTES_PER_ADDRESS:
            raise Refusal("limit", "too many uploads are arriving at once; try again shortly")
        return transfer

    def _take(self, peer: Peer) -> IO[bytes]:
        transfer = self._open.pop(peer)
        del self._senders[transfer.author]
        self._bytes_from -= Counter({peer.address: transfer.received})
        return transfer.content


def _check(piece: Upload) -> None:
    is_plain = piece.file.isprintable() and not {"/", "\\"} & set(piece.file)
    if not (is_plain and piece.file.strip(". ") and len(piece.file) <= _LONGEST_FILE_NAME):
        cure = f"use up to {_LONGEST_FILE_NAME} printable characters, and no slash"
        raise Refusal("bad_upload", f"{piece.file[:40]!a} cannot be a file's name; {cure}")
    if not piece.size:
        raise Refusal("bad_upload", f"{piece.file} is empty")
    if piece.size > MOST_BYTES:
        raise Refusal("limit", f"{piece.file} is larger than the limit of {MOST_BYTES >> 20} MB")
