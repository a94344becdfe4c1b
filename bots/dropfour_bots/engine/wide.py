"""Integers of several machine words, for boards of more than 64 bits.

LLVM has integers of any width. This gives them to Numba with the operators that bitboards use, so
that one kernel's source serves every board.
"""

import operator
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import (
    NativeValue,
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD, Rules

WORD_BITS = 64
_PLAIN = types.Integer | types.Boolean


@dataclass(frozen=True)
class WideValue:
    """What Python hands to a kernel, as an argument or as a constant."""

    value: int
    words: int


def words_for(rules: Rules) -> int:
    return -(-rules.columns * rules.stride // WORD_BITS)


def as_cells(bits: int, rules: Rules) -> Any:
    """A set of cells, as the kernels for these rules take it."""
    if (words := words_for(rules)) > 1:
        return WideValue(bits, words)
    return bits - (bits >> WORD_BITS - 1 << WORD_BITS)  # The last bit is an int64's sign.


def discs_of(board: Board) -> tuple[Any, Any]:
    """The mover's discs and all the discs, as kernels take them."""
    if board.rules is STANDARD:  # Only a short cut.
        return board.mover_discs, board.all_discs
    return as_cells(board.mover_discs, board.rules), as_cells(board.all_discs, board.rules)


class Wide(types.Type):  # type: ignore[misc]
    """Plain integers and booleans widen to it where they meet it."""

    def __init__(self, words: int) -> None:
        self.words, self.bitwidth = words, words * WORD_BITS
        super().__init__(f"wide{self.bitwidth}")

    def can_convert_from(self, typing_context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _PLAIN) else None


@register_model(Wide)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, wide: Wide) -> None:
        super().__init__(manager, wide, ir.IntType(wide.bitwidth))


def _type_of(value: WideValue, context: Any) -> Wide:
    return Wide(value.words)


def _constant(context: Any, builder: Any, wide: Wide, constant: WideValue) -> Any:
    return context.get_value_type(wide)(constant.value)


def _widen(context: Any, builder: Any, narrow: Any, wide: Wide, value: Any) -> Any:
    return builder.sext(
        context.cast(builder, value, narrow, types.int64), ir.IntType(wide.bitwidth)
    )


def _from_python(wide: Wide, argument: Any, call: Any) -> Any:
    builder, python, integer = call.builder, call.pyapi, ir.IntType(wide.bitwidth)
    whole, result = python.object_getattr_string(argument, "value"), integer(0)
    prototype = ir.FunctionType(ir.IntType(WORD_BITS), [python.pyobj])
    low_word = python._get_function(prototype, "PyLong_AsUnsignedLongLongMask")
    for start in range(0, wide.bitwidth, WORD_BITS):
        shift = python.long_from_long(python.long(start))
        rest = python.number_rshift(whole, shift)
        word = builder.zext(builder.call(low_word, [rest]), integer)
        result = builder.or_(result, builder.shl(word, integer(start)))
        python.decref(shift)
        python.decref(rest)
    python.decref(whole)
    return NativeValue(result)


typeof_impl.register(WideValue)(_type_of)
lower_constant(Wide)(_constant)
lower_cast(types.Integer, Wide)(_widen)
lower_cast(types.Boolean, Wide)(_widen)
unbox(Wide)(_from_python)


def _define(function: Any, operands: int, emit: Any, result: Any = None) -> None:
    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            wide = next((kind for kind in arguments if isinstance(kind, Wide)), None)
            if wide and all(isinstance(kind, Wide | _PLAIN) for kind in arguments):
                return (result or wide)(*[wide] * operands)
            return None

    infer_global(function)(Typing)
    lower_builtin(function, *[Wide] * operands)(
        lambda context, builder, signature, values: emit(builder, *values)
    )


for _plain, _in_place, _emit in (
    (operator.and_, operator.iand, ir.IRBuilder.and_),
    (operator.or_, operator.ior, ir.IRBuilder.or_),
    (operator.xor, operator.ixor, ir.IRBuilder.xor),
    (operator.add, operator.iadd, ir.IRBuilder.add),
    (operator.sub, operator.isub, ir.IRBuilder.sub),
    (operator.lshift, operator.ilshift, ir.IRBuilder.shl),
    (operator.rshift, operator.irshift, ir.IRBuilder.lshr),
):
    _define(_plain, 2, _emit)
    _define(_in_place, 2, _emit)
_define(operator.invert, 1, ir.IRBuilder.not_)
_define(operator.neg, 1, ir.IRBuilder.neg)
_define(operator.eq, 2, lambda builder, a, b: builder.icmp_signed("==", a, b), types.boolean)
_define(operator.ne, 2, lambda builder, a, b: builder.icmp_signed("!=", a, b), types.boolean)
_define(bool, 1, lambda builder, a: builder.icmp_signed("!=", a, a.type(0)), types.boolean)


# These three take one word or several. An array holds a number's words side by side.


def _count_bits(typing_context: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(arguments[0]), ir.IntType(WORD_BITS))

    return types.int64(number if isinstance(number, Wide) else types.int64), emit


def _load(typing_context: Any, words: Any, index: Any, like: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, words, *arguments), align=WORD_BITS // 8)

    return like(words, types.int64, like), emit


def _store(typing_context: Any, words: Any, index: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, words, *arguments)
        builder.store(arguments[2], address, align=WORD_BITS // 8)
        return context.get_dummy_value()

    return types.none(words, types.int64, number), emit


def _address(context: Any, builder: Any, kind: Any, words: Any, index: Any, like: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, words).data, [index], True)
    return builder.bitcast(first, like.type.as_pointer())


count_bits, load, store = map(intrinsic, (_count_bits, _load, _store))
