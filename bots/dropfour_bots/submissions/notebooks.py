"""A notebook as a module: its definitions, with the imports and the constants that they need."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import msgspec

from dropfour_bots.submissions.items import Unusable
from dropfour_bots.submissions.notebook_agent import CHOSEN, agent_in, as_submitted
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
_SUBMITTED = ("submission", "main")
_AGENT_AS_TEXT = re.compile(r"""('''|\"\"\")[^'"]{0,500}\bdef (?P<name>\w+)\(obs""")
_WHOLE_AGENT = re.compile(r"^def \w+\(obs(?s:.*)\breturn\b", re.MULTILINE)
_DEFINED = re.compile(r"^(?:def|class|import(?: [\w.]+ as)?)[ \t]+(\w+)", re.MULTILINE)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@lru_cache(maxsize=4)
def notebook_source(name: str, data: bytes) -> str:
    cells, files = _code_cells(name, data)
    written = set(files.values())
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
    submitted = {cell for cell in files if files[cell] in _SUBMITTED}
    statements = as_submitted(without_reading_back(statements), submitted)
    agent = agent_in(statements, submitted)
    bots = {agent} if agent else {name for one in statements for name in bots_in(one)}
    definitions = [one.binds for one in statements if isinstance(one.node, DEFINITIONS)]
    in_text = {match["name"] for match in map(_AGENT_AS_TEXT.search, cells) if match}
    if in_text.difference(*definitions) and (not bots or (agent and agent not in BOT_NAMES)):
        raise Unusable(f"{name} puts its agent together as text; hand in the file that it writes")
    kept, needed = needed_by(statements, bots or set().union(*definitions))
    # A cell that cannot run matters only if the bot needs it, and then its error is the cause.
    lacking = (needed if bots & BOT_NAMES else needed | BOT_NAMES).difference(
        *(one.binds for one in kept)
    )
    faulty = [cell for cell in faulty if lacking.intersection(_DEFINED.findall(cell))]
    is_plain = not agent or {agent} == BOT_NAMES & set().union(*(one.binds for one in kept))
    pointer = [] if is_plain else [f"{CHOSEN} = {agent}"]
    return "\n".join([*(one.code for one in kept), *faulty, *pointer]) + "\n"


def _code_cells(name: str, data: bytes) -> tuple[list[str], dict[int, str]]:
    """The cells that hold Python, and by their numbers the modules that `%%writefile` makes."""
    try:
        notebook = msgspec.json.decode(decode_text(data), type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unusable(f"{name} is damaged, or is not a notebook; save it again") from error
    cells: list[str] = []
    written: dict[int, str] = {}
    for text in ("".join(cell.source) for cell in notebook.cells if cell.cell_type == "code"):
        if not (magic := _CELL_MAGIC.match(text)):
            cells.append(text)
        elif magic[1] in _PYTHON_MAGICS:
            written |= {len(cells): module for module in re.findall(r"(\w+)\.py\b", magic[2])}
            cells.append(text[magic.end() :])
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
        elif code := _agent_in_text(node):
            yield from _apart(code)
        else:
            yield node


def _agent_in_text(node: ast.stmt) -> list[ast.stmt]:
    """The code in a string that holds a whole agent, ready to be written to a file."""
    match node:
        case ast.Assign(value=ast.Constant(str(text))) if _WHOLE_AGENT.search(text):
            with suppress(SyntaxError):
                return ast.parse(text).body
    return []
