"""What a bot author needs. Only the names in `__all__` are public; submodules are internal."""

from typing import TYPE_CHECKING

from dropfour_bots.bot import Bot, Game, Result, Turn
from dropfour_bots.isolation.withheld import refuse_imports as _refuse_imports

if TYPE_CHECKING:
    from dropfour_bots.solver import SearchStopped, Solver

__all__ = ["Bot", "Game", "Result", "SearchStopped", "Solver", "Turn"]

_refuse_imports()  # For a Python that a graded entry or an upload has started.


def __getattr__(name: str) -> object:
    # The solver loads Numba, which most bots never need.
    if name in ("SearchStopped", "Solver"):
        from dropfour_bots import solver

        return getattr(solver, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
