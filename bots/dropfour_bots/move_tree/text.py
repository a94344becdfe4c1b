"""The tree as text: a line for each move, indented one space more than the move before it."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from struct import Struct

import numpy as np

from dropfour_bots.move_tree.rebuilding import BadMove, rebuild
from dropfour_bots.move_tree.tree import MoveTree, most_moves
from dropfour_protocol.files import FileError, read_text
from dropfour_protocol.rules import STANDARD, Rules, RulesError

_HEADER = "# Dropfour learner memory{}, format 1: column ({}), then value for the first player\n"
_OTHER_RULES = re.compile(r"#\sDropfour\slearner\smemory\sfor\s([0-9x:]+),", re.IGNORECASE)
_LIMIT_MB = 128
_LINE = re.compile(r"([ \t]*)([1-9a-pA-P])[ \t]+([+-]?[0-9]{1,9})\s*")
# A million lines hold only a few thousand different ones.
_DISTINCT_LINES = 1 << 14
# Depth, column and value.
_MOVE = Struct("iii")


class DamagedMemory(FileError):
    """The file is not a tree of finished games."""


class _Damage(Exception):
    """Its arguments are a line's number and what is wrong there."""


class _NotAMove(Exception):
    """Its argument is the line."""


def format_tree(tree: MoveTree) -> Iterator[bytes]:
    rules = tree.rules
    yield _HEADER.format("" if rules.is_standard else f" for {rules}", rules.column_span).encode()
    format_line = lru_cache(_DISTINCT_LINES)(partial(_format_line, rules.column_names))
    yield from map(format_line, tree.walk())


def _format_line(names: str, move: tuple[int, int, int]) -> bytes:
    depth, column, value = move
    return f"{' ' * depth}{names[column]} {value:{'+' if value else ''}}\n".encode()


def read_tree(path: Path, rules: Rules = STANDARD) -> MoveTree:
    """Check every move and every sum, so that damage is never learned from."""
    text = read_text(path, limit_mb=_LIMIT_MB)
    try:
        if text and not text.isspace() and (own := _rules_of(text)) != rules:
            raise FileError(
                f"{path} was learned on {own}, not {rules}; "
                "name another file, as in learner:memory=mine.txt"
            )
        return _parse(text.encode(), rules)
    except _Damage as damage:
        line, fault = damage.args
        raise DamagedMemory(
            f"{path} is damaged at line {line}: {fault}; mend it, or delete it to start afresh"
        ) from None


def _rules_of(text: str) -> Rules:
    try:
        return Rules.parse(named[1]) if (named := _OTHER_RULES.search(text)) else STANDARD
    except RulesError as error:
        raise _Damage(1, str(error)) from None


def _parse(text: bytes, rules: Rules) -> MoveTree:
    parse_line, most = lru_cache(_DISTINCT_LINES)(partial(_parse_line, rules)), most_moves(rules)
    try:
        moves = filter(None, map(parse_line, io.BytesIO(text)))
        packed = np.fromiter(islice(moves, most + 1), f"S{_MOVE.size}").view(np.intc)
        depths, columns, values = packed.reshape(-1, 3).T.copy()
        if len(depths) > most:
            raise BadMove(most, f"a memory holds at most {most:,} moves")
        return rebuild(depths, columns, values, rules)
    except _NotAMove as error:
        content = error.args[0]
        line = next(line for line, one in enumerate(io.BytesIO(text), 1) if one == content)
        wanted = f"a column ({rules.column_span}) and a value"
        raise _Damage(line, f"{content.decode().strip()[:30]!r} is not {wanted}") from None
    except BadMove as error:
        place, fault = error.args
        lines = (line for line, one in enumerate(io.BytesIO(text), 1) if parse_line(one))
        raise _Damage(next(islice(lines, place, None)), fault) from None


def _parse_line(rules: Rules, line: bytes) -> bytes | None:
    """None for a comment or a blank line."""
    content = line.decode()
    if not content.strip() or content.lstrip().startswith("#"):
        return None
    match = _LINE.fullmatch(content)
    if match is None or (column := rules.column_names.find(match[2].lower())) < 0:
        raise _NotAMove(line)
    return _MOVE.pack(len(match[1]), column, int(match[3]))
