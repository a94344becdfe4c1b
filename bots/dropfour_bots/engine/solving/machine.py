"""What Numba has no words for: memory by its address, and the clock.

An array passed through a recursion is counted in and out of every call. An address is not.
"""

import time
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_WORD = ir.IntType(64)
_INT = ir.IntType(32)


def _pointer_to(element: Any) -> Any:
    def define(typing_context: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return types.CPointer(element)(types.int64), emit

    return intrinsic(define)


def _read_clock(typing_context: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        reading = cgutils.alloca_once(builder, _WORD, size=2)
        prototype = ir.FunctionType(_INT, [_INT, reading.type])
        function = cgutils.get_or_insert_function(builder.module, prototype, "clock_gettime")
        builder.call(function, [_INT(time.CLOCK_MONOTONIC), reading])
        seconds, nanoseconds = (builder.load(builder.gep(reading, [_INT(i)])) for i in (0, 1))
        return builder.add(builder.mul(seconds, _WORD(10**9)), nanoseconds)

    return types.int64(), emit


words_at = _pointer_to(types.int64)
bytes_at = _pointer_to(types.uint8)
clock_ns = intrinsic(_read_clock)


def deadline_after(seconds: float) -> int:
    """What `clock_ns` will read in `seconds`."""
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC) + int(min(seconds, 10**9) * 10**9)
