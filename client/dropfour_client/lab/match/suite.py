"""`match --save-blunders`: adding a bot's mistakes to a file of positions."""

import re
from pathlib import Path

from dropfour_client.display.words import counted
from dropfour_client.formats.positions import read_file
from dropfour_client.games.openings import FILE_LIMIT_MB, read_unfinished
from dropfour_client.lab.match.blunders import Blunders, describe_mistake
from dropfour_protocol import DropfourError, format_moves
from dropfour_protocol.files import read_with_encoding, replacing
from dropfour_protocol.rules import STANDARD

_HEADING = "# Positions for `dropfour check --positions`, one on each line. Columns are 1-7.\n"
_ONLY_COMMENTS = re.compile(r"(\s*+(#.*+)?)*+")


def require_addable(path: Path) -> None:
    """Refuse, before any game, a file that holds anything but positions."""
    text, _, known = _held(path)
    try:
        is_read = len(read_file(f"{text}4  # A trial.\n", str(path))) == len(known) + 1
    except DropfourError:
        is_read = False
    if not is_read:
        raise DropfourError(
            f"a line of moves cannot be added to the table in {path}; name another file"
        )


def add_blunders(path: Path, blunders: Blunders) -> str:
    """Keep what the file holds, since its author adds lines too. Return what was done, in words."""
    text, encoding, known = _held(path)
    seen, lines = set(known), []
    for blunder in blunders.worst_first():
        if blunder.moves not in seen:
            seen.add(blunder.moves)
            lines.append(f"{format_moves(blunder.moves) or '-'}  # {describe_mistake(blunder)}\n")
    room, added = (FILE_LIMIT_MB << 20) - len(text.encode(encoding)), []
    for line in lines:
        if (room := room - len(line.encode(encoding))) >= 0:
            added.append(line)
    with replacing(path) as file:
        file.write("".join([text, *added]).encode(encoding))
    left = len(lines) - len(added)
    full = f"; {left:,} more would pass the limit of {FILE_LIMIT_MB} MB" if left else ""
    total = len(known) + len(added)
    return f"Added {counted(len(added), 'position')} to {path}, which now has {total:,}{full}."


def _held(path: Path) -> tuple[str, str, tuple[tuple[int, ...], ...]]:
    """The file's text in whole lines, its encoding, and its positions."""
    if not path.exists():
        return _HEADING, "utf-8", ()
    text, encoding = read_with_encoding(path, limit_mb=FILE_LIMIT_MB)
    known = () if _ONLY_COMMENTS.fullmatch(text) else read_unfinished(path, STANDARD, "positions")
    return text.removesuffix("\n") + "\n" if text else _HEADING, encoding, known
