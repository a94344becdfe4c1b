"""Which of a notebook's statements its bot needs, and which only train or plot."""

import ast
import builtins
import re
import symtable
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

BOT_NAMES = frozenset({"choose", "agent", "my_agent", "act"})
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_EXPERIMENT = re.compile(
    r"(^|_)((re|pre)?train(ing)?|fit|learn|self_?play|simulate|evolve|optimi[sz]e|tune|benchmark"
    r"|tournament|episodes?|epochs?|generations?|games|plot|plt|sleep|input|tqdm|trange)(_|$)",
    re.IGNORECASE,
)
_SETUP = re.compile(r"(?P<owner>[\w.]+\.)?_?((init|build|load|setup|precompute|fill)\w*|eval)\(")
_READS_BACK = re.compile(r"""\.py['"]|\b(get_last_callable|kaggle_environments)\b""")
_SHOWS_A_GAME = re.compile(r"\w*env\w*(\.\w+)*\.(run|play|render)\(")
_FOR_DISPLAY = re.compile("pylab|matplotlib|IPython|learntools")
_EVERY_NAME = "*"
_LONGEST_TABLE = 100_000


@dataclass(frozen=True)
class Statement:
    """It `binds` names anew, `changes` what others hold, and `uses` global ones."""

    cell: int
    node: ast.stmt
    code: str
    binds: set[str]
    changes: set[str]
    uses: set[str]


def read_statement(cell: int, node: ast.stmt) -> Statement:
    code = ast.unparse(node)
    table = symtable.symtable(code, "", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    changes = set() if isinstance(node, DEFINITIONS) else set(_changed(node))
    if isinstance(node, (ast.For, ast.AugAssign)):
        binds, changes = set(), binds | changes
    return Statement(cell, node, code, binds, changes, set(_globals(table)))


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


def is_left_out(statement: ast.stmt, written: set[str]) -> bool:
    """Whether it trains, plots, is meant for a script, or imports the notebook's own cells."""
    if isinstance(statement, ast.ImportFrom):
        return statement.module in written
    if isinstance(statement, DEFINITIONS):
        return False
    for node in ast.walk(statement):
        words = []
        if isinstance(node, ast.Call):
            words = list(_dotted(node.func))
        elif isinstance(node, (ast.For, ast.comprehension)):
            parts = [node.target, node.iter, *ast.iter_child_nodes(node.iter)]
            words = [word for part in parts for word in _dotted(part)]
            if isinstance(node, ast.For) and any(map(_is_many, ast.walk(node.iter))):
                return True
        if isinstance(node, ast.While) or any(map(_EXPERIMENT.search, words)):
            return True
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)


def _dotted(node: ast.AST) -> Iterator[str]:
    while isinstance(node, ast.Attribute):
        yield node.attr
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id


def _is_many(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return isinstance(node.left, ast.Constant) and node.left.value == 10
    value = node.value if isinstance(node, ast.Constant) else None
    return isinstance(value, (int, float)) and value >= _LONGEST_TABLE


def bots_in(statement: Statement) -> set[str]:
    node = statement.node
    if isinstance(node, ast.ClassDef) and any(ast.unparse(b).endswith("Bot") for b in node.bases):
        return {node.name}
    if isinstance(node, ast.Assign):
        # `agent = Learner()` is as likely to be a part of an experiment.
        is_function = isinstance(node.value, (ast.Name, ast.Lambda))
        return statement.binds & (BOT_NAMES if is_function else {"choose"})
    return statement.binds & BOT_NAMES if isinstance(node, ast.FunctionDef) else set()


def without_reading_back(statements: list[Statement]) -> list[Statement]:
    """The statements, without any that replace the bot's function, as with its saved copy."""
    defined = set().union(*(one.binds for one in statements if isinstance(one.node, DEFINITIONS)))
    bots, kept = defined & BOT_NAMES, []
    for one in statements:
        if not one.binds & bots or bots_in(one) or isinstance(one.node, DEFINITIONS):
            kept.append(one)
        elif isinstance(node := one.node, ast.ImportFrom):
            if names := [name for name in node.names if (name.asname or name.name) not in bots]:
                kept.append(
                    read_statement(one.cell, ast.ImportFrom(node.module, names, node.level))
                )
        elif one.uses & defined and not _READS_BACK.search(one.code):
            kept.append(one)  # Such as `agent = cached(agent)`.
    return kept


def needed_by(statements: list[Statement], roots: set[str]) -> tuple[list[Statement], set[str]]:
    """The statements that give these names their values, and all the names that they use."""
    made_in: dict[int, set[str]] = defaultdict(set)
    for one in statements:
        made_in[one.cell] |= one.binds
    serving = defaultdict(list)
    for number, one in enumerate(statements):
        for name in _served_by(one, made_in[one.cell]):
            serving[name].append(number)
    uses = {
        (number, is_early): [(name, is_early or name in early) for name in one.uses]
        for number, one in enumerate(statements)
        for early in [_used_at_once(one)]
        for is_early in (False, True)
    }
    kept, seen = set[int](), set[tuple[str, bool]]()
    waiting = [(name, False) for name in (_EVERY_NAME, *roots)]
    defined_last = {
        one.node.name: number
        for number, one in enumerate(statements)
        if isinstance(one.node, DEFINITIONS)
    }
    # A move sees only a name's last definition. What runs earlier may see any of them.
    for name, is_early in waiting:
        if (name, is_early) not in seen:
            seen.add((name, is_early))
            for number in serving[name]:
                if is_early or number >= defined_last.get(name, 0):
                    kept.add(number)
                    waiting += uses.pop((number, is_early), ())
    needed = {name for name, _ in seen}
    wanted = [statements[number] for number in sorted(kept)]
    if needed.difference(dir(builtins), [_EVERY_NAME], *(one.binds for one in wanted)):
        return wanted, needed
    return [one for one in wanted if not _imports_every_name(one.node)], needed


def _used_at_once(one: Statement) -> set[str]:
    """The names that it needs where it stands, and not only when it is called."""
    if not isinstance(node := one.node, ast.FunctionDef) or node.decorator_list:
        return one.uses
    parts = filter(None, [node.args, node.returns])
    return {name.id for part in parts for name in ast.walk(part) if isinstance(name, ast.Name)}


def _imports_every_name(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _served_by(one: Statement, made_in_its_cell: set[str]) -> set[str]:
    """The names that are not as their author left them unless this statement runs."""
    node = one.node
    if isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or _imports_every_name(node)
    ):
        return set() if _FOR_DISPLAY.match(node.module or "") else {_EVERY_NAME}
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    if is_call and _SHOWS_A_GAME.match(one.code):
        return set()
    if is_call and (called := _SETUP.match(one.code)):
        return one.changes if called["owner"] else made_in_its_cell
    if isinstance(node, ast.Assign):
        return one.binds | one.changes
    # A table is filled where it is made. A loop in a later cell is training.
    return one.binds | (one.changes & made_in_its_cell)
