"""A clock that kernels can read, so that a search stops on time however fast the machine is."""

import time
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_NANOSECONDS = 1_000_000_000


def deadline_after(milliseconds: float) -> int:
    """What `now` will return once that time has passed."""
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC) + int(min(milliseconds, 1e12) * 1e6)


def _read_clock(typing_context: Any) -> Any:
    # The C library is called by name: Numba cannot cache a kernel that holds a ctypes pointer.
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        c_int, c_long = ir.IntType(32), ir.IntType(64)
        timespec = cgutils.alloca_once(builder, ir.ArrayType(c_long, 2))
        prototype = ir.FunctionType(c_int, [c_int, timespec.type])
        clock_gettime = cgutils.get_or_insert_function(builder.module, prototype, "clock_gettime")
        builder.call(clock_gettime, [c_int(time.CLOCK_MONOTONIC), timespec])
        seconds, nanoseconds = cgutils.unpack_tuple(builder, builder.load(timespec), 2)
        return builder.add(builder.mul(seconds, c_long(_NANOSECONDS)), nanoseconds)

    return types.int64(), emit


now = intrinsic(_read_clock)
