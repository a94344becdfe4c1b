"""A copy of the database, which the operator fetches piece by piece."""

import os
from functools import partial
from typing import IO

from dropfour_protocol import messages as wire
from dropfour_protocol.threads import in_thread
from dropfour_server.arena import Peer
from dropfour_server.refusal import Refusal
from dropfour_server.store.backup import take_backup
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

_PIECE_BYTES = 256 * 1024


class BackupDownloads:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._files: dict[Peer, IO[bytes]] = {}

    async def send_piece(self, peer: Peer, request: wire.Backup) -> None:
        peer.require_operator()
        if request.offset == 0:
            self.forget(peer)
            try:
                self._files[peer] = await in_thread(partial(take_backup, self._database.engines))
            except StorageError as error:
                raise Refusal("unavailable", str(error)) from error
        if peer not in self._files:
            raise Refusal("no_backup", "ask for offset 0 first")
        file = self._files[peer]
        size = file.seek(0, os.SEEK_END)
        file.seek(min(request.offset, size))
        peer.send(wire.BackupPiece(file.read(_PIECE_BYTES), size=size))

    def forget(self, peer: Peer) -> None:
        if backup := self._files.pop(peer, None):
            backup.close()
