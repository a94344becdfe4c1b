"""The tree as text: a line for each move, indented one space more than the move before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from operator import itemgetter
from pathlib import Path

from dropfour_bots.move_tree.tree import ROOT, MoveTree, leaf_value
from dropfour_protocol import Board, IllegalMove
from dropfour_protocol.files import FileError, read_text
from dropfour_protocol.rules import STANDARD, Rules, RulesError

_HEADER = "# Dropfour learner memory{}, format 1: column ({}), then value for the first player\n"
_OTHER_RULES = re.compile(r"#\sDropfour\slearner\smemory\sfor\s([0-9x:]+),", re.IGNORECASE)
_LIMIT_MB = 128
_LINE = re.compile(r"([ \t]*)([1-9a-pA-P])[ \t]+([+-]?[0-9]{1,9})\s*")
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
        return _parse(text, rules)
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


def _parse(text: str, rules: Rules) -> MoveTree:
    tree, names = MoveTree(rules), rules.column_names
    most_moves = tree.most_moves
    parse_line = lru_cache(_DISTINCT_LINES)(partial(_parse_line, names))
    path = [_Branch(0, ROOT, Board(rules=rules), 0)]
    for line, content in enumerate(_lines(text), 1):
        if (move := parse_line(content)) is None:
            if content.strip() and not content.lstrip().startswith("#"):
                wanted = f"a column ({rules.column_span}) and a value"
                raise _Damage(line, f"{content.strip()[:30]!r} is not {wanted}")
            continue
        depth, column, value = move
        if depth >= len(path):
            raise _Damage(line, "it is indented too far; a reply is one space in from its move")
        if depth < len(path) - 1:
            _close_branches(path, depth)
            if tree.child(path[-1].node, column):
                raise _Damage(line, f"column {names[column]} is listed twice after the same moves")
        parent = path[-1]
        try:
            board = parent.board.drop(column)
        except IllegalMove as error:
            raise _Damage(line, str(error)) from None
        parent.sum_of_replies += value
        node = tree.grow(parent.node, column, value)
        if node > most_moves:
            raise _Damage(line, f"a memory holds at most {most_moves:,} moves")
        path.append(_Branch(line, node, board, value))
    if len(path) > 1:
        _close_branches(path, 0)
    return tree


def _lines(text: str) -> Iterator[str]:
    """One at a time: a list of them all would take several times the memory of the tree."""
    return map(itemgetter(0), re.finditer(r".*\n|.+", text))


def _parse_line(names: str, content: str) -> tuple[int, int, int] | None:
    match = _LINE.fullmatch(content)
    if match is None or (column := names.find(match[2].lower())) < 0:
        return None
    return len(match[1]), column, int(match[3])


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
