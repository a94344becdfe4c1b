"""Numba kernels. Importing one takes a while, so only the bots that need it do.

The rules are constants in the compiled code. Modules that play any board take `RULES` from their
package, and import each other relatively, so that `for_rules` can import them again under others.
"""

import importlib
import sys
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import Any

from dropfour_bots.engine.numba_import import import_numba
from dropfour_protocol.rules import STANDARD, Rules

import_numba()

RULES = STANDARD


@cache
def for_rules(rules: Rules, module: str) -> Any:
    """The named module of this package, with `rules` in place of the standard ones."""
    package = __name__
    if not rules.is_standard:
        package += f"_{rules.columns}x{rules.rows}_{rules.connect}"
        spec = ModuleSpec(package, None)
        spec.submodule_search_locations = list(__path__)
        vars(sys.modules.setdefault(package, module_from_spec(spec)))["RULES"] = rules
    return importlib.import_module(f"{package}.{module}")
