"""Several integers that kernels treat as one, so that a position's moves are all tried at once.

Operators work lane by lane, and spread a plain integer over every lane; the rules in `bitboard`
therefore work on lanes unchanged. A comparison gives a mask: all ones where it holds, else zero.
`>>` shifts zeros in, as AVX2 has no instruction that keeps the sign.

Lanes of `Wide` integers are one vector for each word, the lowest first. `*`, `<`, `>=` and
`highest` are for lanes of one word. LLVM uses whatever vector instructions the processor has.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from dropfour_bots.engine.wide import WORD_BITS, Wide

# To a type checker, lanes are the integer that they behave like.
Lanes: TypeAlias = int
_Words: TypeAlias = list[Any]

_WORD = ir.IntType(WORD_BITS)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int, words: int) -> None:
        self.width, self.words, self.vector = width, words, ir.VectorType(_WORD, width)
        super().__init__(f"lanes{width}x{words}")

    @property
    def integer(self) -> Any:
        return Wide(self.words) if self.words > 1 else types.int64


@register_model(_LanesType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, ir.ArrayType(kind.vector, kind.words))


def _common(*kinds: Any, words: int = 0) -> _LanesType | None:
    """The lanes that can hold all of these, if any of them is lanes."""
    widths = [kind.width for kind in kinds if isinstance(kind, _LanesType)]
    words = words or max(getattr(kind, "words", 1) for kind in kinds)
    return _LanesType(widths[0], words) if widths else None


def words_of(builder: Any, integer: Any) -> _Words:
    starts = range(0, integer.type.width, WORD_BITS)
    return [builder.trunc(builder.lshr(integer, integer.type(at)), _WORD) for at in starts]


def _join(builder: Any, words: _Words) -> Any:
    whole = ir.IntType(WORD_BITS * len(words))
    parts = (builder.shl(builder.zext(w, whole), whole(i * WORD_BITS)) for i, w in enumerate(words))
    return reduce(builder.or_, parts)


def _spread(builder: Any, word: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), word, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _emitter(build: Callable[..., Any]) -> Callable[..., Any]:
    """Hand `build` each argument as vectors, with as many words as the longest has."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        common: Any = _common(*signature.args)

        def vectors(value: Any, kind: Any) -> _Words:
            if not isinstance(kind, _LanesType):
                words = words_of(builder, context.cast(builder, value, kind, common.integer))
                return [_spread(builder, word, common.vector) for word in words]
            words = cgutils.unpack_tuple(builder, value)
            signs = (builder.ashr(words[-1], common.vector(63)) for _ in range(common.words - 1))
            return [*words, *signs][: common.words]

        built = build(builder, *map(vectors, arguments, signature.args))
        return cgutils.pack_array(builder, built) if isinstance(built, list) else built

    return emit


def _call_llvm(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    prototype = ir.FunctionType(result, [vector.type for vector in vectors])
    name = f"llvm.{name}.v{vectors[0].type.count}i64"
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), vectors)


def _holds(builder: Any, mask: _Words) -> Any:
    return builder.icmp_signed("!=", reduce(builder.or_, mask), mask[0].type(None))


def _each_word(instruction: str, builder: Any, *operands: _Words) -> _Words:
    return list(map(getattr(builder, instruction), *operands))


def _carrying(instruction: str, builder: Any, a: _Words, b: _Words) -> _Words:
    step, wrapped = getattr(builder, instruction), "<" if instruction == "add" else ">"
    words = [step(a[0], b[0])]
    carry = builder.icmp_unsigned(wrapped, words[0], a[0])
    for x, y in zip(a[1:], b[1:], strict=True):
        words.append(step(step(x, y), builder.zext(carry, x.type)))
        is_same = builder.icmp_unsigned("==", words[-1], x)
        carry = builder.select(is_same, carry, builder.icmp_unsigned(wrapped, words[-1], x))
    return words


def _shift(instruction: str, builder: Any, a: _Words, by: _Words) -> _Words:
    """By bits, and then by whole words. The distance is a constant by the time it is compiled."""
    if len(a) == 1:
        return _each_word(instruction, builder, a, by)
    vector, is_left = a[0].type, instruction == "shl"
    zero, a = vector(None), a if is_left else a[::-1]
    shifted = [
        _call_llvm(builder, "fshl", vector, word, behind, by[0])
        if is_left
        else _call_llvm(builder, "fshr", vector, behind, word, by[0])
        for word, behind in zip(a, [zero, *a], strict=False)
    ]
    for words in range(1, len(a)):
        further = builder.icmp_signed(">=", by[0], vector(words * WORD_BITS))
        shifted = list(map(partial(builder.select, further), [zero, *shifted], shifted))
    return shifted if is_left else shifted[::-1]


def _compare(symbol: str, builder: Any, a: _Words, b: _Words) -> _Words:
    each = map(partial(builder.icmp_signed, symbol), a, b)
    return [builder.sext(reduce(builder.or_ if symbol == "!=" else builder.and_, each), a[0].type)]


def _define(name: str, build: Callable[..., Any], words: int = 0) -> None:
    operation = getattr(operator, f"__{name}__")
    if name == "invert":
        type_callable(operation)(lambda _: lambda a: _common(a))
        lower_builtin(operation, _LanesType)(_emitter(build))
        return
    type_callable(operation)(lambda _: lambda a, b: _common(a, b, words=words))
    lower_builtin(operation, _LanesType, _LanesType)(_emitter(build))
    for plain in types.Integer, Wide:
        lower_builtin(operation, _LanesType, plain)(_emitter(build))
        lower_builtin(operation, plain, _LanesType)(_emitter(build))


for _name, _build in {
    "and": partial(_each_word, "and_"),
    "or": partial(_each_word, "or_"),
    "xor": partial(_each_word, "xor"),
    "mul": partial(_each_word, "mul"),
    "add": partial(_carrying, "add"),
    "sub": partial(_carrying, "sub"),
    "lshift": partial(_shift, "shl"),
    "rshift": partial(_shift, "lshr"),
}.items():
    _define(_name, _build)
    _define(f"i{_name}", _build)
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "ge": ">="}.items():
    _define(_name, partial(_compare, _symbol), words=1)
_define("invert", partial(_each_word, "not_"))


def _assemble(builder: Any, words: _Words) -> Any:
    vector = ir.VectorType(_WORD, len(words))(None)
    for index, word in enumerate(words):
        vector = builder.insert_element(vector, word, _WORD(index))
    return vector


def _lanes_of(typing_context: Any, integers: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        each = [words_of(builder, one) for one in cgutils.unpack_tuple(builder, arguments[0])]
        words = zip(*each, strict=True)
        return cgutils.pack_array(builder, [_assemble(builder, list(word)) for word in words])

    kind = _LanesType(len(integers), getattr(integers[0], "words", 1))
    return kind(types.UniTuple(kind.integer, kind.width)), emit


def _lane(typing_context: Any, lanes: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = cgutils.unpack_tuple(builder, arguments[0])
        return _join(builder, [builder.extract_element(v, arguments[1]) for v in vectors])

    return lanes.integer(lanes, types.int64), emit


def _where(typing_context: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    result: Any = _common(mask, words=max(getattr(k, "words", 1) for k in (chosen, otherwise)))

    def build(builder: Any, mask: _Words, chosen: _Words, otherwise: _Words) -> _Words:
        select = partial(builder.select, _holds(builder, mask))
        return list(map(select, chosen[: result.words], otherwise))

    return result(mask, chosen, otherwise), _emitter(build)


def _any_lane(typing_context: Any, mask: Any) -> Any:
    def build(builder: Any, words: _Words) -> Any:
        bits = builder.bitcast(_holds(builder, words), ir.IntType(mask.width))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(mask), _emitter(build)


def _across_lanes(reduction: str) -> Any:
    def build(builder: Any, words: _Words) -> Any:
        name = f"vector.reduce.{reduction}"
        return _join(builder, [_call_llvm(builder, name, _WORD, word) for word in words])

    def define(typing_context: Any, lanes: Any) -> Any:
        return lanes.integer(lanes), _emitter(build)

    return intrinsic(define)


def _count_each(typing_context: Any, cells: Any) -> Any:
    def build(builder: Any, words: _Words) -> _Words:
        return [reduce(builder.add, (_call_llvm(builder, "ctpop", w.type, w) for w in words))]

    return _LanesType(cells.width, 1)(cells), _emitter(build)


def _load_each(typing_context: Any, addresses: Any, like: Any) -> Any:
    """What lies at each address, in as many words as `like` has."""

    def build(builder: Any, addresses: _Words, like: _Words) -> _Words:
        def load(word: int, index: int) -> Any:
            address = builder.extract_element(addresses[0], _WORD(index))
            pointer = builder.gep(builder.inttoptr(address, _WORD.as_pointer()), [_WORD(word)])
            return builder.load_atomic(pointer, "monotonic", 8)

        lanes = range(like[0].type.count)
        return [_assemble(builder, [load(word, i) for i in lanes]) for word in range(len(like))]

    return like(addresses, like), _emitter(build)


def _digest(typing_context: Any, lanes: Any) -> Any:
    """One word that depends on all of a lane's words. It is that word, if there is only one."""

    def build(builder: Any, words: _Words) -> _Words:
        def stir_in(digest: Any, word: Any) -> Any:
            digest = builder.mul(digest, word.type(0x2545F4914F6CDD1D))
            return builder.add(builder.xor(digest, builder.lshr(digest, word.type(32))), word)

        return [reduce(stir_in, words)]

    return _LanesType(lanes.width, 1)(lanes), _emitter(build)


lanes_of, lane, where, any_lane = map(intrinsic, (_lanes_of, _lane, _where, _any_lane))
count_each, load_each, digest = map(intrinsic, (_count_each, _load_each, _digest))
highest: Callable[[Lanes], int] = _across_lanes("smax")
union: Callable[[Lanes], int] = _across_lanes("or")
