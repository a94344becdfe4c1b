"""A notebook as a module: its definitions, with the imports and the constants that they need."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import msgspec

from dropfour_bots.submissions.items import Unusable
from dropfour_protocol.files import decode_text

# Code is parsed whole, and a parse tree takes a hundred times the room of its text.
LARGEST_CODE_MB = 2

_BOT_NAMES = frozenset({"choose", "agent", "my_agent", "act"})
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_PYTHON_MAGICS = ("time", "capture", "writefile", "file")
_LINE_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[%!]|\?|[\w.]+\?|pip install ).*", re.MULTILINE)
_DEFINED = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_EXPERIMENT = re.compile(
    r"(^|_)((re|pre)?train(ing)?|fit|learn|self_?play|simulate|evolve|optimi[sz]e|tune|benchmark"
    r"|tournament|episodes?|epochs?|generations?|games|plot|plt|sleep|input|tqdm|trange)(_|$)",
    re.IGNORECASE,
)
_SETUP = re.compile(r"_?(init|build|load|setup|precompute|fill|eval$)")
_LONGEST_TABLE = 100_000


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@dataclass(frozen=True)
class _Statement:
    """It `binds` names anew, `changes` what others hold, and `uses` global ones."""

    cell: int
    node: ast.stmt
    code: str
    binds: set[str]
    changes: set[str]
    uses: set[str]


@lru_cache(maxsize=4)
def notebook_source(name: str, data: bytes) -> str:
    cells, written = _code_cells(name, data)
    statements: list[_Statement] = []
    faulty = []
    for number, cell in enumerate(cells):
        try:
            statements += [_statement(number, node) for node in _apart(_parsed(cell))]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            faulty.append(cell)
    statements = [one for one in statements if not _is_left_out(one.node, written)]
    bots = {name for one in statements for name in _bots_in(one)}
    definitions = [one.binds for one in statements if isinstance(one.node, _DEFINITIONS)]
    kept, needed = _slice(statements, bots or set().union(*definitions))
    # A cell that cannot run matters only if the bot needs it, and then its error is the cause.
    lacking = (needed if bots else needed | _BOT_NAMES).difference(*(one.binds for one in kept))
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


def _statement(cell: int, node: ast.stmt) -> _Statement:
    code = ast.unparse(node)
    table = symtable.symtable(code, "", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    changes = set() if isinstance(node, _DEFINITIONS) else set(_changed(node))
    if isinstance(node, (ast.For, ast.AugAssign)):
        binds, changes = set(), binds | changes
    return _Statement(cell, node, code, binds, changes, set(_globals(table)))


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from _globals(child)


def _changed(statement: ast.stmt) -> Iterator[str]:
    """`table` for `table[0] = 1`, `table.size = 1` and `table.append(1)`."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            node = node.value.func
        elif not isinstance(getattr(node, "ctx", None), ast.Store) or isinstance(node, ast.Name):
            continue
        while isinstance(node, (ast.Attribute, ast.Subscript)):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id


def _is_left_out(statement: ast.stmt, written: set[str]) -> bool:
    """Whether it trains, plots, is meant for a script, or imports the notebook's own cells."""
    if isinstance(statement, ast.ImportFrom):
        return statement.module in written
    if isinstance(statement, _DEFINITIONS):
        return False
    for node in ast.walk(statement):
        words = []
        if isinstance(node, ast.Call):
            words = re.findall(r"\w+", ast.unparse(node.func))
        elif isinstance(node, (ast.For, ast.comprehension)):
            words = re.findall(r"\w+", f"{ast.unparse(node.target)} {ast.unparse(node.iter)}")
            if isinstance(node, ast.For) and any(map(_is_many, ast.walk(node.iter))):
                return True
        if isinstance(node, ast.While) or any(map(_EXPERIMENT.search, words)):
            return True
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)


def _is_many(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return ast.unparse(node.left) == "10"
    value = node.value if isinstance(node, ast.Constant) else None
    return isinstance(value, (int, float)) and value >= _LONGEST_TABLE


def _bots_in(statement: _Statement) -> set[str]:
    node = statement.node
    if isinstance(node, ast.ClassDef) and any(ast.unparse(b).endswith("Bot") for b in node.bases):
        return {node.name}
    if isinstance(node, ast.Assign):
        # `agent = Learner()` is as likely to be a part of an experiment.
        is_function = isinstance(node.value, (ast.Name, ast.Lambda))
        return statement.binds & (_BOT_NAMES if is_function else {"choose"})
    return statement.binds & _BOT_NAMES if isinstance(node, ast.FunctionDef) else set()


def _slice(statements: list[_Statement], needed: set[str]) -> tuple[list[_Statement], set[str]]:
    """The statements that give these names their values, and all the names that they use."""
    kept: set[int] = set()
    while True:
        made_in = {(one.cell, name) for one in statements for name in one.binds & needed}
        more = {
            number
            for number, one in enumerate(statements)
            if number not in kept and _is_needed(one, needed, made_in)
        }
        if not more:
            return [statements[number] for number in sorted(kept)], needed
        kept |= more
        needed = needed.union(*(statements[number].uses for number in more))


def _is_needed(one: _Statement, needed: set[str], made_in: set[tuple[int, str]]) -> bool:
    node = one.node
    if isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    ):
        return not re.match("pylab|matplotlib|IPython", node.module or "")
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        owner, _, called = ast.unparse(node.value.func).rpartition(".")
        if _SETUP.match(called) and (not owner or one.changes & needed):
            return bool(owner) or any(cell == one.cell for cell, _ in made_in)
    if isinstance(node, ast.Assign):
        return bool((one.binds | one.changes) & needed)
    # A table is filled where it is made. A loop in a later cell is training.
    return bool(one.binds & needed) or any((one.cell, name) in made_in for name in one.changes)
