"""Which of a notebook's functions is its Kaggle agent, among rivals, helpers and test code."""

import ast
import re
from collections.abc import Iterator

from dropfour_bots.submissions.statements import BOT_NAMES, Statement, bots_in

OBSERVATION = re.compile(r"_?obs(ervations?)?(_dict)?")
# The name under which a notebook's module points out its agent.
CHOSEN = "__agent__"

_CONFIGURATION = re.compile(r"_?(cfg|conf(ig(uration)?)?)")
_SAVES = re.compile(r"getsource|write_?agent\w*|\w*to_file|(save|export)_(agent|submission)")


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
    wanted = saved or [name for name, _ in agents if name in BOT_NAMES] + named
    wanted = wanted or [name for name, one in agents if "input" not in one.uses]
    helpers = {used for name, one in agents if name in wanted for used in one.uses - {name}}
    tops = [name for name in wanted if name not in helpers] or wanted
    return next(reversed([name for name in tops if name in BOT_NAMES] or tops), None)


def _agents(statements: list[Statement]) -> Iterator[tuple[str, Statement]]:
    """Functions that take an observation, and objects of classes whose `__call__` does."""
    classes: set[str] = set()
    for one in statements:
        match one.node:
            case ast.FunctionDef(name, arguments) if _takes_observation(arguments):
                yield name, one
            case ast.ClassDef(name=name, body=body, bases=bases):
                if any(map(_is_called_as_agent, body)) or classes & {*map(ast.unparse, bases)}:
                    classes.add(name)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker))):
                if maker in classes or (name in BOT_NAMES and _makes_function(maker, statements)):
                    yield name, one


def _makes_function(name: str, statements: list[Statement]) -> bool:
    """Whether it is a function with an agent inside, as `make_agent(depth)` is."""
    makers = (s.node for s in statements if isinstance(s.node, ast.FunctionDef) and name in s.binds)
    return any(
        isinstance(node, (ast.FunctionDef, ast.Lambda)) and _takes_observation(node.args)
        for maker in makers
        for inner in maker.body
        for node in ast.walk(inner)
    )


def _is_called_as_agent(node: ast.stmt) -> bool:
    is_call = isinstance(node, ast.FunctionDef) and node.name == "__call__"
    return isinstance(node, ast.FunctionDef) and is_call and _takes_observation(node.args, skip=1)


def _takes_observation(arguments: ast.arguments, skip: int = 0) -> bool:
    names = [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)][skip:]
    if not names or len(names) - len(arguments.defaults) > 2:
        return False
    is_state = names[0] in ("state", "o", "ob") and any(map(_CONFIGURATION.fullmatch, names[1:2]))
    return is_state or bool(OBSERVATION.fullmatch(names[0]))


def _saved_by(one: Statement) -> Iterator[str]:
    if not isinstance(one.node, (ast.FunctionDef, ast.ClassDef)):
        for call in ast.walk(one.node):
            if isinstance(call, ast.Call) and _SAVES.search(ast.unparse(call.func)):
                yield from (n.id for n in ast.walk(call) if isinstance(n, ast.Name))
