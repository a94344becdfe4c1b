"""Games as JSON Lines, written as they end."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from dropfour_protocol.files import FileError, decode_text
from dropfour_protocol.messages import GameRecord

_LONGEST_LINE = 1 << 20


@contextmanager
def saving_games(path: Path) -> Iterator[Callable[[GameRecord], None]]:
    """What the file held is kept until there is a first game to replace it with."""
    with ExitStack() as stack:
        with _explained(path):
            if path.is_file() and not _holds_only_games(path):
                raise FileError(
                    f"{path} holds something other than saved games, and --save would replace it; "
                    "name another file"
                )
            # Unbuffered, so that a killed match leaves whole lines.
            file = stack.enter_context(path.open("ab", buffering=0))
        stale = path.is_file()

        def save(record: GameRecord) -> None:
            nonlocal stale
            with _explained(path):
                if stale:
                    file.truncate(0)
                    stale = False
                file.write(msgspec.json.encode(record) + b"\n")

        yield save


def _holds_only_games(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            while line := file.readline(_LONGEST_LINE):
                if text := decode_text(line).strip():
                    msgspec.json.decode(text, type=GameRecord)
        except (msgspec.DecodeError, RecursionError):
            return False
    return True


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error
