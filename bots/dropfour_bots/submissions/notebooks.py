"""A notebook as a module: its definitions, with the imports and the constants that they need."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from dropfour_bots.submissions.items import Unusable
from dropfour_bots.submissions.statements import (
    BOT_NAMES,
    DEFINITIONS,
    Statement,
    bots_in,
    is_left_out,
    needed_by,
    read_statement,
    without_reading_back,
)
from dropfour_protocol.files import decode_text

# Code is parsed whole, and a parse tree takes a hundred times the room of its text.
LARGEST_CODE_MB = 1
MOST_STATEMENTS = 2_000

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_PYTHON_MAGICS = ("time", "capture", "writefile", "file")
_LINE_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[%!]|\?|[\w.]+\?|pip install ).*", re.MULTILINE)
_DEFINED = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@lru_cache(maxsize=4)
def notebook_source(name: str, data: bytes) -> str:
    cells, written = _code_cells(name, data)
    statements: list[Statement] = []
    faulty = []
    for number, cell in enumerate(cells):
        try:
            nodes = list(_apart(_parsed(cell)))
            if len(statements) + len(nodes) > MOST_STATEMENTS:
                raise Unusable(f"{name} has more than the limit of {MOST_STATEMENTS:,} statements")
            wanted = (node for node in nodes if not is_left_out(node, written))
            statements += [read_statement(number, node) for node in wanted]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            faulty.append(cell)
    statements = without_reading_back(statements)
    bots = {name for one in statements for name in bots_in(one)}
    definitions = [one.binds for one in statements if isinstance(one.node, DEFINITIONS)]
    kept, needed = needed_by(statements, bots or set().union(*definitions))
    # A cell that cannot run matters only if the bot needs it, and then its error is the cause.
    lacking = (needed if bots else needed | BOT_NAMES).difference(*(one.binds for one in kept))
    faulty = [cell for cell in faulty if lacking.intersection(_DEFINED.findall(cell))]
    return "\n".join([*(one.code for one in kept), *faulty]) + "\n"


def _code_cells(name: str, data: bytes) -> tuple[list[str], set[str]]:
    """The cells that hold Python, and the modules that `%%writefile` would make of some."""
    try:
        notebook = msgspec.json.decode(decode_text(data), type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unusable(f"{name} is damaged, or is not a notebook; save it again") from error
    cells, written = [], set()
    for text in ("".join(cell.source) for cell in notebook.cells if cell.cell_type == "code"):
        if not (magic := _CELL_MAGIC.match(text)):
            cells.append(text)
        elif magic[1] in _PYTHON_MAGICS:
            cells.append(text[magic.end() :])
            written.update(re.findall(r"(\w+)\.py\b", magic[2]))
    if sum(map(len, cells)) > LARGEST_CODE_MB << 20:
        raise Unusable(
            f"{name} has more code than the limit of {LARGEST_CODE_MB} MB; export it as a .py file"
        )
    return cells, written


def _parsed(cell: str) -> list[ast.stmt]:
    try:
        return ast.parse(cell).body
    except SyntaxError:
        # Only now, since a line of Python may start with % or != too.
        return ast.parse(_LINE_MAGIC.sub(r"\1pass", cell)).body


def _apart(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """One module to an import, since the bot may need only one of them."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.Import([name]) for name in node.names)
        else:
            yield node
