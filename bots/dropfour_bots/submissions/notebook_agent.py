"""Which of a notebook's functions is its Kaggle agent, among rivals, helpers and test code."""

import ast
import re
from collections.abc import Iterator

from dropfour_bots.submissions.statements import BOT_NAMES, Statement, bots_in

OBSERVATION = re.compile(r"_?obs(ervations?)?(_dict)?")
# The name under which a notebook's module points out its agent.
CHOSEN = "__agent__"

_CONFIGURATION = re.compile(r"_?(cfg|conf(ig(uration)?)?)")
_SPARRING = re.compile(r"random|leftmost|middle|dummy|baseline|opponent|human", re.IGNORECASE)
_SAVES = re.compile(r"getsource|write_?agent\w*|\w*to_file|(save|export)_(agent|submission)")


def as_submitted(statements: list[Statement], submitted_cells: set[int]) -> list[Statement]:
    """The statements, without later drafts that reuse the names in the submitted file."""
    if not submitted_cells:
        return statements
    last = max(submitted_cells)
    taken = set().union(*(one.binds for one in statements if one.cell <= last))
    return [one for one in statements if one.cell <= last or taken.isdisjoint(one.binds)]


def agent_in(statements: list[Statement], submitted_cells: set[int]) -> str | None:
    """The agent that is saved for Kaggle; or one with a usual name; or the last that is no helper.

    None if the notebook has no agent, or has a bot of our own kind.
    """
    named = [name for one in statements for name in sorted(bots_in(one))]
    if {*named} - (BOT_NAMES - {"choose"}):
        return None
    agents = list(_agents(statements))
    names = {name for name, _ in agents} | {*named}
    saved = [name for one in statements for name in _saved_by(one) if name in names]
    saved = saved or [name for name, one in agents if one.cell in submitted_cells]
    others = [name for name, one in agents if "input" not in one.uses]
    wanted = (
        saved
        or [name for name, _ in agents if name in BOT_NAMES] + named
        or [name for name in others if not _SPARRING.search(name)]
        or others
    )
    helpers = {used for name, one in agents if name in wanted for used in one.uses - {name}}
    tops = [name for name in wanted if name not in helpers] or wanted
    return next(reversed([name for name in tops if name in BOT_NAMES] or tops), None)


def _agents(statements: list[Statement]) -> Iterator[tuple[str, Statement]]:
    """Functions that take an observation, objects whose `__call__` does, and what makers return."""
    makers: set[str] = set()
    for one in statements:
        match one.node:
            case ast.FunctionDef(name) if _takes_observation(one.node):
                yield name, one
            case ast.FunctionDef(name) if _holds_agent(one.node):
                makers.add(name)
            case ast.ClassDef(name=name, body=body, bases=bases):
                if any(map(_is_called_as_agent, body)) or makers & {*map(ast.unparse, bases)}:
                    makers.add(name)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker))) if maker in makers:
                yield name, one


def _holds_agent(function: ast.FunctionDef) -> bool:
    """Whether it returns an agent, as `make_agent(depth)` does."""
    inner = {
        n.name for n in function.body if isinstance(n, ast.FunctionDef) and _takes_observation(n)
    }
    return any(
        (isinstance(value, ast.Name) and value.id in inner)
        or (isinstance(value, ast.Lambda) and _takes_observation(value))
        for value in (node.value for node in function.body if isinstance(node, ast.Return))
    )


def _is_called_as_agent(node: ast.stmt) -> bool:
    is_call = isinstance(node, ast.FunctionDef) and node.name == "__call__"
    return isinstance(node, ast.FunctionDef) and is_call and _takes_observation(node, skip=1)


def _takes_observation(function: ast.FunctionDef | ast.Lambda, skip: int = 0) -> bool:
    """By its first argument's name, or by the fields that it reads from that."""
    arguments = function.args
    names = [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)][skip:]
    if not names or len(names) - len(arguments.defaults) > 2:
        return False
    if OBSERVATION.fullmatch(names[0]):
        return True
    has_configuration = any(map(_CONFIGURATION.fullmatch, names[1:2]))
    fields = set(re.findall(rf"\b{names[0]}(?:\.|\[')(board|mark)\b", ast.unparse(function)))
    is_state = names[0] in ("state", "o", "ob")
    return len(fields) == len(names) == 2 or (has_configuration and (is_state or bool(fields)))


def _saved_by(one: Statement) -> Iterator[str]:
    if not isinstance(one.node, (ast.FunctionDef, ast.ClassDef)):
        for call in ast.walk(one.node):
            if isinstance(call, ast.Call) and _SAVES.search(ast.unparse(call.func)):
                yield from (n.id for n in ast.walk(call) if isinstance(n, ast.Name))
