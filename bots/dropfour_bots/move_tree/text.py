"""The tree as text: a line for each move, indented one space more than the move before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from dropfour_bots.move_tree.tree import MOST_MOVES, ROOT, MoveTree, leaf_value
from dropfour_protocol import Board, IllegalMove
from dropfour_protocol.files import FileError, read_text

_HEADER = "# Dropfour learner memory, format 1: column (1-7), then value for the first player\n"
_LIMIT_MB = 128
_LINE = re.compile(r"([ \t]*)([1-7])[ \t]+([+-]?[0-9]{1,9})\s*")
# A million lines hold only a few thousand different ones.
_DISTINCT_LINES = 1 << 14


class DamagedMemory(FileError):
    """The file is not a tree of finished games."""


class _Damage(Exception):
    """Its arguments are a line's number and what is wrong there."""


@dataclass(slots=True)
class _Branch:
    """A move whose replies are still being read."""

    line: int
    node: int
    board: Board
    value: int
    sum_of_replies: int = 0


def format_tree(tree: MoveTree) -> Iterator[bytes]:
    yield _HEADER.encode()
    yield from map(_format_line, tree.walk())


@lru_cache(_DISTINCT_LINES)
def _format_line(move: tuple[int, int, int]) -> bytes:
    depth, column, value = move
    return f"{' ' * depth}{column + 1} {value:{'+' if value else ''}}\n".encode()


def read_tree(path: Path) -> MoveTree:
    """Check every move and every sum, so that damage is never learned from."""
    try:
        return _parse(read_text(path, limit_mb=_LIMIT_MB))
    except _Damage as damage:
        line, fault = damage.args
        raise DamagedMemory(
            f"{path} is damaged at line {line}: {fault}; mend it, or delete it to start afresh"
        ) from None


def _parse(text: str) -> MoveTree:
    tree = MoveTree()
    path = [_Branch(0, ROOT, Board(), 0)]
    for line, content in enumerate(_lines(text), 1):
        if (move := _parse_line(content)) is None:
            if content.strip() and not content.lstrip().startswith("#"):
                raise _Damage(line, f"{content.strip()[:30]!r} is not a column (1-7) and a value")
            continue
        depth, column, value = move
        if depth >= len(path):
            raise _Damage(line, "it is indented too far; a reply is one space in from its move")
        if depth < len(path) - 1:
            _close_branches(path, depth)
        parent = path[-1]
        if tree.child(parent.node, column):
            raise _Damage(line, f"column {column + 1} is listed twice after the same moves")
        try:
            board = parent.board.drop(column)
        except IllegalMove as error:
            raise _Damage(line, str(error)) from None
        parent.sum_of_replies += value
        node = tree.grow(parent.node, column, value)
        if node > MOST_MOVES:
            raise _Damage(line, f"a memory holds at most {MOST_MOVES:,} moves")
        path.append(_Branch(line, node, board, value))
    if len(path) > 1:
        _close_branches(path, 0)
    return tree


def _lines(text: str) -> Iterator[str]:
    """One at a time: a list of them all would take several times the memory of the tree."""
    return (match[0] for match in re.finditer(r".*\n|.+", text))


@lru_cache(_DISTINCT_LINES)
def _parse_line(content: str) -> tuple[int, int, int] | None:
    match = _LINE.fullmatch(content)
    return (len(match[1]), int(match[2]) - 1, int(match[3])) if match else None


def _close_branches(path: list[_Branch], depth: int) -> None:
    leaf = path.pop()
    if (outcome := leaf.board.outcome()) is None:
        raise _Damage(leaf.line, f"the game {leaf.board} stops before its end")
    if leaf.value != (value := leaf_value(outcome)):
        raise _Damage(leaf.line, f"the game {leaf.board} is worth {value}, not {leaf.value}")
    while len(path) > depth + 1:
        branch = path.pop()
        if branch.value != branch.sum_of_replies:
            fault = f"its value is {branch.value}, but its replies sum to {branch.sum_of_replies}"
            raise _Damage(branch.line, fault)
