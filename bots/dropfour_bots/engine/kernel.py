"""How this package compiles with Numba."""

import ast
import gc
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import config, njit
from numba.extending import register_jitable

from dropfour_bots.isolation.folders import users_own_folder
from dropfour_protocol import Rules

Function = TypeVar("Function", bound=Callable[..., Any])

_ALWAYS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_CALLABLE = _ALWAYS | {"nogil": True}
# Numba compiles a function once for each set of options that its callers have.
_INLINED = _ALWAYS | {"forceinline": True, "no_cpython_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    return _cached(function, None, **_CALLABLE)


def recursive_kernel(signature: Any, *, inner: bool = False) -> Callable[[Function], Function]:
    """Recursion needs an explicit signature to be cached. Only kernels call an `inner` one."""

    def compile_now(function: Function) -> Function:
        with _no_collection():
            return _cached(function, signature, **(_INLINED if inner else _CALLABLE))

    return compile_now


def inlined(function: Function) -> Function:
    """A small function that LLVM folds into the kernels that call it.

    To Python it stays a plain function. With no wrapper for Python to call, and no copy for each
    constant argument, kernels compile in half the time.
    """
    return cast(Function, register_jitable(**_INLINED)(function))


@contextmanager
def _no_collection() -> Iterator[None]:
    """Pause the garbage collector, which would take a tenth of a compilation's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _cached(function: Function, signature: Any, **options: object) -> Function:
    # Numba watches only the kernel's own file, and would keep stale copies of callees from other
    # files. It names its cache after the function, so the name carries their checksum, and also
    # the package, which differs with the rules.
    module = function.__module__
    package = module.split(".")[1]
    function.__qualname__ = f"{package}.{_checksum_of_imports(module):08x}.{function.__name__}"
    compiler = partial(njit, signature, **options)
    try:
        _inherit_cache(function, Path(njit(cache=True)(function).stats.cache_path))
        return cast(Function, compiler(cache=True)(function))
    except RuntimeError:  # Numba can write neither in the installation nor in the home folder.
        config.CACHE_DIR = users_own_folder("dropfour-kernels")
        return cast(Function, compiler(cache=bool(config.CACHE_DIR))(function))


def _inherit_cache(function: Function, folder: Path) -> None:
    """Numba ignores a cache that it cannot write, so a confined bot would compile at each start."""
    installed = Path(function.__code__.co_filename).with_name("__pycache__")
    if folder != installed:
        for file in installed.glob(f"*.{function.__qualname__}-*.nb[ic]"):
            with suppress(OSError):
                if not (folder / file.name).exists():
                    shutil.copyfile(file, folder / file.name)


@cache
def _checksum_of_imports(module: str) -> int:
    """Covers the modules that `module` imports, directly or not, from its package or the rules'."""
    packages = (f"{module.partition('.')[0]}.", Rules.__module__)
    reached = [module]
    for importer in reached:
        ours = {name for name in _imports(importer) if name.startswith(packages)}
        reached += sorted(name for name in ours - set(reached) if name in sys.modules)
    return zlib.crc32(b"".join(map(_source, reached[1:])))


@cache
def _imports(module: str) -> set[str]:
    names = set()
    for statement in ast.parse(_source(module)).body:
        match statement:
            case ast.Import(names=aliases):
                names |= {alias.name for alias in aliases}
            case ast.ImportFrom(module=written, names=aliases, level=level):
                parent = resolve_name("." * level + (written or ""), module.rpartition(".")[0])
                names |= {parent, *(f"{parent}.{alias.name}" for alias in aliases)}
    return names


def _source(module: str) -> bytes:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).read_bytes() if file else b""
