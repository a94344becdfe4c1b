"""How this package compiles with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def recursive_kernel(signature: Any) -> Callable[[Function], Function]:
    """Recursion needs an explicit signature to be cached."""
    compiler = njit(signature, cache=True, nogil=True, error_model="numpy")
    return cast(Callable[[Function], Function], compiler)


def inlined(function: Function) -> Function:
    """A small function that LLVM folds into the kernels that call it."""
    return cast(Function, njit(forceinline=True, nogil=True, error_model="numpy")(function))
