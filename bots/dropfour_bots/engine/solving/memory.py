"""Memory by its address.

An array passed through a recursion is counted in and out of every call. An address is not.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from dropfour_bots.engine.lanes import words_of


def _pointer_to(element: Any) -> Any:
    def define(typing_context: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return types.CPointer(element)(types.int64), emit

    return intrinsic(define)


def _prefetch(typing_context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flag = ir.IntType(32)
        for_reading, in_every_cache, as_data = flag(0), flag(3), flag(1)
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        prototype = ir.FunctionType(ir.VoidType(), [pointer.type, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        builder.call(function, [pointer, for_reading, in_every_cache, as_data])
        return context.get_dummy_value()

    return types.none(types.int64), emit


def _store_at(typing_context: Any, address: Any, integer: Any) -> Any:
    """Another thread sees all of each word or none of it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        for index, word in enumerate(words_of(builder, arguments[1])):
            first = builder.inttoptr(arguments[0], word.type.as_pointer())
            builder.store_atomic(word, builder.gep(first, [word.type(index)]), "monotonic", 8)
        return context.get_dummy_value()

    return types.none(types.int64, integer), emit


def _load_at(typing_context: Any, address: Any, like: Any) -> Any:
    """An integer of as many words as `like` has."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], arguments[1].type.as_pointer()), align=8)

    return like(types.int64, like), emit


def _on_stack(typing_context: Any, words: Any) -> Any:
    """The address of a copy of a tuple of integers, good until the calling kernel returns."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(cgutils.alloca_once_value(builder, arguments[0]), ir.IntType(64))

    return types.int64(types.UniTuple(types.int64, len(words))), emit


on_stack = intrinsic(_on_stack)
load_at = intrinsic(_load_at)
store_at = intrinsic(_store_at)
words_at = _pointer_to(types.int64)
bytes_at = _pointer_to(types.uint8)
prefetch = intrinsic(_prefetch)
