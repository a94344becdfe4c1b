"""Integers in separate words, against Python's."""

from itertools import product
from random import Random

import numpy as np
from numba import njit

from dropfour_bots.engine.wide import WideValue
from dropfour_bots.engine.words import as_words, store_words

WORDS, FIELDS = 3, 5
ALL = (1 << 64 * WORDS) - 1


@njit
def operate(results, wide, other, bits):
    one = as_words(wide)
    store_words(results, 0, FIELDS, one + other)
    store_words(results, 1, FIELDS, one << bits)
    store_words(results, 2, FIELDS, one & other)
    store_words(results, 3, FIELDS, one | other)
    store_words(results, 4, FIELDS, one ^ other)
    return one == other, one != other, bool(one)


def test_carries_and_shifts_pass_from_word_to_word():
    rng, results = Random(1), np.zeros(WORDS * FIELDS, np.int64)
    numbers = [0, 1, 1 << 63, 1 << 128, ALL >> 64, ALL, *(rng.getrandbits(192) for _ in range(3))]
    for one, other, bits in product(numbers, numbers, (0, 1, 63, 64, 65, 128, 191)):
        truths = operate(results, WideValue(one, WORDS), WideValue(other, WORDS), bits)

        found = [int.from_bytes(results[n::FIELDS].tobytes(), "little") for n in range(FIELDS)]
        assert found == [
            one + other & ALL,
            one << bits & ALL,
            one & other,
            one | other,
            one ^ other,
        ]
        assert truths == (one == other, one != other, one != 0)
