"""A lock for kernels, held for a moment at a time: the first word of an array, 0 when free."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_WORD = ir.IntType(64)


def _try_lock(typing_context: Any, words: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = context.make_array(words)(context, builder, arguments[0]).data
        before = builder.atomic_rmw("xchg", word, _WORD(1), "acquire")
        return builder.icmp_unsigned("==", before, _WORD(0))

    return types.boolean(words), emit


def _unlock(typing_context: Any, words: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = context.make_array(words)(context, builder, arguments[0]).data
        builder.store_atomic(_WORD(0), word, "release", 8)
        return context.get_dummy_value()

    return types.none(words), emit


try_lock, unlock = intrinsic(_try_lock), intrinsic(_unlock)
