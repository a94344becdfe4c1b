"""A bot's files, to a server and back."""

import io
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dropfour_bots.submissions.archives import is_archive
from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.dependencies import needs
from dropfour_bots.submissions.items import File, Folder, Unusable, files_in, locate, on_disk
from dropfour_client.local.identity import given_token, names_at, save_token, saved_token
from dropfour_protocol import uploads as wire
from dropfour_protocol.connection import Connection, Refused, connected
from dropfour_protocol.names import name_key


def as_one_file(path: Path) -> tuple[str, bytes]:
    """A folder is zipped, and so is a file with those around it that it needs."""
    item = on_disk(path)
    if isinstance(item, Folder):
        files = files_in(item.items)
    else:
        _require_small(item.name, item.size)
        files = {item.name: item} if is_archive(item) else needs(*locate(path))[1]
        if len(files) == 1:
            return item.name, item.read()
    if not files:
        raise Unusable(f"{path} holds no files")
    _require_small(item.name, len(data := _zipped(files)))
    return f"{item.name or 'bot'}.zip", data


async def follow_rename(url: str, name: str) -> None:
    """If the operator gave this name to one of our bots, save that bot's token under it too."""
    if given_token() or saved_token(url, name) or not (others := names_at(url)):
        return
    async with connected(url) as connection:
        for other in others:
            token = saved_token(url, other) or ""
            with suppress(Refused):
                bot = await connection.ask(wire.GetUploads(other, token), wire.Uploads)
                if name_key(bot.name) == name_key(name):
                    save_token(url, name, token)
                    return


async def upload(
    connection: Connection, name: str, token: str, file: str, data: bytes, note: str = ""
) -> int:
    """Return the new version's number."""
    for offset in range(0, len(data) or 1, wire.PIECE_BYTES):
        piece = data[offset : offset + wire.PIECE_BYTES]
        request = wire.Upload(name, file, len(data), offset, piece, token, note)
        received = await connection.ask(request, wire.Received)
    assert received.version is not None
    return received.version


async def download(
    connection: Connection, name: str, version: int, token: str = ""
) -> tuple[str, bytes]:
    data = bytearray()
    while True:
        request = wire.GetUpload(name, version, len(data), token)
        piece = await connection.ask(request, wire.UploadPiece)
        data += piece.data
        if len(data) >= piece.size:
            return piece.file, bytes(data)


def _zipped(files: Mapping[str, File]) -> bytes:
    """With no dates, so that the same files are the same version on the ladder."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            archive.writestr(
                zipfile.ZipInfo(portable(path)), files[path].read(), zipfile.ZIP_DEFLATED
            )
    return buffer.getvalue()


def _require_small(name: str, size: int) -> None:
    if size > wire.MOST_BYTES:
        raise Unusable(
            f"{name} is larger than the limit of {wire.MOST_BYTES >> 20} MB for an upload"
        )
