"""Eight integers that kernels treat as one, so that a position's moves are all tried at once.

Operators work lane by lane, and spread a plain integer over every lane; the rules in `bitboard`
therefore work on lanes unchanged. A comparison gives a mask: all ones where it holds, else zero.
`>>` shifts zeros in, as AVX2 has no instruction that keeps the sign.
LLVM uses whatever vector instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

# To a type checker, lanes are the integer that they behave like.
Lanes: TypeAlias = int

WIDTH = 8
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _assemble(builder: Any, words: list[Any]) -> Any:
    vector = _VECTOR(None)
    for index, word in enumerate(words):
        vector = builder.insert_element(vector, word, _WORD(index))
    return vector


def _emitter(build: Callable[..., Any]) -> Callable[..., Any]:
    """Hand `build` its arguments as vectors."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = [
            value
            if kind == _LANES
            else _assemble(builder, [context.cast(builder, value, kind, types.int64)] * WIDTH)
            for value, kind in zip(arguments, signature.args, strict=True)
        ]
        return build(builder, *vectors)

    return emit


def _define_unary(operation: Any, build: Callable[..., Any]) -> None:
    type_callable(operation)(lambda _: lambda value: _LANES if value == _LANES else None)
    lower_builtin(operation, _LanesType)(_emitter(build))


def _define_binary(operation: Any, build: Callable[..., Any]) -> None:
    type_callable(operation)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
    for kinds in (_LanesType,) * 2, (_LanesType, types.Integer), (types.Integer, _LanesType):
        lower_builtin(operation, *kinds)(_emitter(build))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.sext(builder.icmp_signed(symbol, a, b), _VECTOR)


_ARITHMETIC = {"and": "and_", "or": "or_", "xor": "xor", "lshift": "shl", "rshift": "lshr"}
_ARITHMETIC |= {"add": "add", "sub": "sub", "mul": "mul"}
for _name, _instruction in _ARITHMETIC.items():
    _define_binary(getattr(operator, f"__{_name}__"), getattr(ir.IRBuilder, _instruction))
    _define_binary(getattr(operator, f"__i{_name}__"), getattr(ir.IRBuilder, _instruction))
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "ge": ">="}.items():
    _define_binary(getattr(operator, _name), _comparison(_symbol))
_define_unary(operator.invert, ir.IRBuilder.not_)
_define_unary(operator.neg, lambda builder, value: builder.sub(_VECTOR(None), value))


def _call_llvm(builder: Any, name: str, result: Any, vector: Any) -> Any:
    prototype = ir.FunctionType(result, [_VECTOR])
    function = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.{name}.v8i64")
    return builder.call(function, [vector])


def _holds(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("!=", mask, _VECTOR(None))


def _lanes_of(typing_context: Any, words: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _assemble(builder, cgutils.unpack_tuple(builder, arguments[0]))

    return _LANES(types.UniTuple(types.int64, WIDTH)), emit


def _lane(typing_context: Any, lanes: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return types.int64(_LANES, types.int64), emit


def _where(typing_context: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def build(builder: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
        return builder.select(_holds(builder, mask), chosen, otherwise)

    return _LANES(mask, chosen, otherwise), _emitter(build)


def _any_lane(typing_context: Any, mask: Any) -> Any:
    def build(builder: Any, mask: Any) -> Any:
        bits = builder.bitcast(_holds(builder, mask), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(mask), _emitter(build)


def _highest(typing_context: Any, lanes: Any) -> Any:
    return types.int64(lanes), _emitter(lambda b, v: _call_llvm(b, "vector.reduce.smax", _WORD, v))


def _count_each(typing_context: Any, cells: Any) -> Any:
    return _LANES(cells), _emitter(lambda b, v: _call_llvm(b, "ctpop", _VECTOR, v))


def _load_each(typing_context: Any, addresses: Any) -> Any:
    def build(builder: Any, addresses: Any) -> Any:
        each = (builder.extract_element(addresses, _WORD(index)) for index in range(WIDTH))
        pointers = (builder.inttoptr(address, _WORD.as_pointer()) for address in each)
        return _assemble(builder, [builder.load_atomic(p, "monotonic", 8) for p in pointers])

    return _LANES(addresses), _emitter(build)


lanes_of = intrinsic(_lanes_of)
lane = intrinsic(_lane)
where = intrinsic(_where)
any_lane = intrinsic(_any_lane)
highest = intrinsic(_highest)
count_each = intrinsic(_count_each)
load_each = intrinsic(_load_each)
