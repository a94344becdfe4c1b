"""`match --save-blunders`: adding a bot's mistakes to a file of positions."""

import re
from pathlib import Path

from dropfour_client.display.words import counted
from dropfour_client.formats.positions import read_file
from dropfour_client.games.openings import FILE_LIMIT_MB, read_unfinished
from dropfour_client.lab.match.blunders import Blunders, describe_mistake
from dropfour_protocol import DropfourError, Rules, format_moves
from dropfour_protocol.files import read_with_encoding, replacing

_ONLY_COMMENTS = re.compile(r"(\s*+(#.*+)?)*+")


def require_addable(path: Path, rules: Rules) -> None:
    """Refuse, before any game, a file that holds anything but positions."""
    text, _, known = _held(path, rules)
    try:
        trial = f"{text}{rules.column_names[3]}  # A trial.\n"
        is_read = len(read_file(trial, str(path), rules)) == len(known) + 1
    except DropfourError:
        is_read = False
    if not is_read:
        raise DropfourError(
            f"a line of moves cannot be added to the table in {path}; name another file"
        )


def add_blunders(path: Path, blunders: Blunders, rules: Rules) -> str:
    """Keep what the file holds, since its author adds lines too. Return what was done, in words."""
    text, encoding, known = _held(path, rules)
    seen, lines = set(known), []
    for blunder in blunders.worst_first():
        if blunder.moves not in seen:
            seen.add(blunder.moves)
            moves = format_moves(blunder.moves, rules) or "-"
            lines.append(f"{moves}  # {describe_mistake(blunder)}\n")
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


def _held(path: Path, rules: Rules) -> tuple[str, str, tuple[tuple[int, ...], ...]]:
    """The file's text in whole lines, its encoding, and its positions."""
    options = "--positions" if rules.is_standard else f"--rules {rules} --positions"
    heading = (
        f"# Positions for `dropfour check {options}`, one on each line. "
        f"Columns are {rules.column_span}.\n"
    )
    if not path.exists():
        return heading, "utf-8", ()
    text, encoding = read_with_encoding(path, limit_mb=FILE_LIMIT_MB)
    known = () if _ONLY_COMMENTS.fullmatch(text) else read_unfinished(path, rules, "positions")
    return text.removesuffix("\n") + "\n" if text else heading, encoding, known
