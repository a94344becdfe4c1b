"""Seeds and environment variables that make a run's games repeat."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

# A game has one core, so numerical libraries get one thread. Sets repeat their order, for the seed.
# Files are read alike in any locale.
_DEFAULTS = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"} | {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")
}


def new_seed() -> int:
    """Short enough to type."""
    return secrets.randbelow(10**6)


def player_environment() -> dict[str, str]:
    """For the bots of a match or a tournament. What the user has set is kept."""
    return _DEFAULTS | dict(os.environ)


@contextmanager
def starting_players() -> Iterator[None]:
    """Bots started in this block have that environment, and the caller's own is then put back."""
    added = _DEFAULTS.keys() - os.environ.keys()
    os.environ.update({name: _DEFAULTS[name] for name in added})
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
