"""Wide integers that the compiler sees as separate machine words.

No vector register holds one of LLVM's wide integers, so a loop over those stays scalar. Here each
operator is written out word by word, and a loop over many boards becomes vector code in which each
register holds the same word of several boards. The operators are those that a playout needs.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model

from dropfour_bots.engine.wide import WORD_BITS, Wide

_WORD = ir.IntType(WORD_BITS)


class Words(Wide):
    """The lowest word is first. A `Wide` or a plain integer on an operator's right is split."""

    def __init__(self, words: int) -> None:
        super().__init__(words)
        self.name = f"words{self.bitwidth}"

    def can_convert_from(self, typing_context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, Wide | types.Integer) else None


@register_model(Words)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Words) -> None:
        super().__init__(manager, kind, ir.ArrayType(_WORD, kind.words))


def _unpack(builder: Any, number: Any) -> list[Any]:
    return [builder.extract_value(number, index) for index in range(number.type.count)]


def _pack(builder: Any, words: list[Any]) -> Any:
    number = ir.ArrayType(_WORD, len(words))(None)
    for index, word in enumerate(words):
        number = builder.insert_value(number, word, index)
    return number


def _split(context: Any, builder: Any, source: Any, kind: Words, value: Any) -> Any:
    whole = context.cast(builder, value, source, Wide(kind.words))
    parts = (builder.lshr(whole, whole.type(bit)) for bit in range(0, kind.bitwidth, WORD_BITS))
    return _pack(builder, [builder.trunc(part, _WORD) for part in parts])


lower_cast(Wide, Words)(_split)
lower_cast(types.Integer, Words)(_split)


def _word_by_word(emit: Any) -> Callable[..., Any]:
    def both(builder: Any, left: Any, right: Any) -> Any:
        pairs = zip(_unpack(builder, left), _unpack(builder, right), strict=True)
        return _pack(builder, [emit(builder, *pair) for pair in pairs])

    return both


def _add(builder: Any, left: Any, right: Any) -> Any:
    """The carry comes from the top bits, since LLVM cannot vectorise a test for overflow."""
    sums, carry = [], _WORD(0)
    for one, other in zip(_unpack(builder, left), _unpack(builder, right), strict=True):
        sums.append(builder.add(builder.add(one, other), carry))
        passed_on = builder.and_(builder.or_(one, other), builder.not_(sums[-1]))
        carry = builder.lshr(builder.or_(builder.and_(one, other), passed_on), _WORD(WORD_BITS - 1))
    return _pack(builder, sums)


def _shift_left(builder: Any, number: Any, distance: Any) -> Any:
    """Each word takes what reaches it from every word. The compiler drops the parts that are 0."""
    words, bits = _unpack(builder, number), builder.extract_value(distance, 0)

    def shifted(emit: Any, word: Any, by: Any) -> Any:
        is_within = builder.icmp_unsigned("<", by, _WORD(WORD_BITS))
        return builder.select(is_within, emit(word, by), _WORD(0))

    results = [_WORD(0)] * len(words)
    for target in range(len(words)):
        for source, word in enumerate(words[: target + 1]):
            by = builder.sub(bits, _WORD((target - source) * WORD_BITS))
            up, down = shifted(builder.shl, word, by), shifted(builder.lshr, word, builder.neg(by))
            results[target] = builder.or_(results[target], builder.or_(up, down))
    return _pack(builder, results)


_xor = _word_by_word(ir.IRBuilder.xor)


def _has_bits(builder: Any, number: Any) -> Any:
    return builder.icmp_unsigned("!=", reduce(builder.or_, _unpack(builder, number)), _WORD(0))


def _differ(builder: Any, left: Any, right: Any) -> Any:
    return _has_bits(builder, _xor(builder, left, right))


def _define(function: Any, operands: int, emit: Any) -> None:
    """`Wide`'s operators give both operands the type of the first that is wide."""
    lower_builtin(function, *[Words] * operands)(
        lambda context, builder, signature, values: emit(builder, *values)
    )


for _plain, _in_place, _emit in (
    (operator.and_, operator.iand, _word_by_word(ir.IRBuilder.and_)),
    (operator.or_, operator.ior, _word_by_word(ir.IRBuilder.or_)),
    (operator.xor, operator.ixor, _xor),
    (operator.add, operator.iadd, _add),
    (operator.lshift, operator.ilshift, _shift_left),
):
    _define(_plain, 2, _emit)
    _define(_in_place, 2, _emit)
_define(operator.eq, 2, lambda builder, *both: builder.not_(_differ(builder, *both)))
_define(operator.ne, 2, _differ)
_define(bool, 1, _has_bits)


# These three take one word or several. In an array, a number's words lie `apart` places apart.


def _in_words(kind: Any) -> Any:
    return Words(kind.words) if isinstance(kind, Wide) else types.int64


def _as_words(typing_context: Any, number: Any) -> Any:
    kind = _in_words(number)
    return kind(kind), lambda context, builder, signature, arguments: arguments[0]


def _load(typing_context: Any, array: Any, index: Any, apart: Any, like: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = [*map(builder.load, _addresses(context, builder, signature, arguments))]
        return _pack(builder, words) if isinstance(like, Wide) else words[0]

    return _in_words(like)(array, types.int64, types.int64, _in_words(like)), emit


def _store(typing_context: Any, array: Any, index: Any, apart: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = _unpack(builder, arguments[3]) if isinstance(number, Wide) else [arguments[3]]
        addresses = _addresses(context, builder, signature, arguments)
        for word, address in zip(words, addresses, strict=True):
            builder.store(word, address)
        return context.get_dummy_value()

    return types.none(array, types.int64, types.int64, _in_words(number)), emit


def _addresses(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    array, index, apart, _ = arguments
    data = context.make_array(signature.args[0])(context, builder, array).data
    offsets = (builder.mul(apart, _WORD(n)) for n in range(getattr(signature.args[3], "words", 1)))
    return [builder.gep(data, [builder.add(index, offset)], True) for offset in offsets]


as_words, load_words, store_words = map(intrinsic, (_as_words, _load, _store))
