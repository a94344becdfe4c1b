"""Our solver, its book and our built-in bots, which a graded entry or an upload may not use.

The system keeps their files from a confined bot. The import hook here explains that denial, and
is all that stands in the way of a bot that is not confined.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

VARIABLE = "DROPFOUR_BOT_NO_SOLVER"
DENIAL = "Confinement denied Dropfour's solver, book and bots; --allow-solver would allow them"

_OUR_MODULES = ("solver", "review", "analysis", "engine", "players", "move_tree")
_BOOK = "bitbully_databases"
_MODULES = {_BOOK, *(f"dropfour_bots.{name}" for name in _OUR_MODULES)}
_PACKAGE = Path(__file__).parent.parent


def paths_in(folder: Path) -> list[Path]:
    """Their files, if they are installed in this folder of packages."""
    package, cache = folder / _PACKAGE.name, folder / _PACKAGE.name / "__pycache__"
    found = [*folder.glob("bitbully*")]
    if package.is_dir():
        for name in _OUR_MODULES:
            found += [package / name, package / f"{name}.py", *cache.glob(f"{name}.*")]
            found.append(cache / f"{name}.{sys.implementation.cache_tag}.pyc")  # It may come later.
    # The positions by which `check` measures strength come with the solver's answers.
    return [*found, *(folder / "dropfour_client").rglob("*.csv")]


def refuse_imports() -> None:
    """In a process that was started with VARIABLE set, refuse to import them from now on."""
    if VARIABLE in os.environ:
        sys.meta_path.insert(0, _Refuser())


class _Refuser:
    def __init__(self) -> None:
        self._has_told = False

    def find_spec(self, name: str, *where: object) -> None:
        if name in _MODULES:
            self._tell()
            raise ImportError(DENIAL, name=name)

    def _tell(self) -> None:
        """The log has the denial even if the error is caught."""
        if not self._has_told:
            self._has_told = True
            with suppress(OSError):
                os.write(2, f"{DENIAL}\n".encode())
            if sys.platform == "linux":
                from dropfour_bots.isolation.linux.python_reads import report_read

                report_read(_PACKAGE / "solver.py")  # In case our output goes nowhere.
