"""A clock that kernels can read, so that a search stops on time however fast the machine is."""

import sys
import time
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# Python's C functions behind perf_counter_ns. They need no GIL, and every system has them.
_CLOCK_SINCE_3_13, _CLOCK_BEFORE = "PyTime_PerfCounterRaw", "_PyTime_GetPerfCounter"


def deadline_after(milliseconds: float) -> int:
    """What `now` will return once that time has passed."""
    return time.perf_counter_ns() + int(min(milliseconds, 1e12) * 1e6)


def _read_clock(typing_context: Any) -> Any:
    # The clock is called by name: Numba cannot cache a kernel that holds a ctypes pointer.
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def call(name: str, result: Any, *values: Any) -> Any:
            prototype = ir.FunctionType(result, [value.type for value in values])
            return builder.call(
                cgutils.get_or_insert_function(builder.module, prototype, name), values
            )

        if sys.version_info < (3, 13):
            return call(_CLOCK_BEFORE, ir.IntType(64))
        nanoseconds = cgutils.alloca_once(builder, ir.IntType(64))
        call(_CLOCK_SINCE_3_13, ir.IntType(32), nanoseconds)
        return builder.load(nanoseconds)

    return types.int64(), emit


now = intrinsic(_read_clock)
