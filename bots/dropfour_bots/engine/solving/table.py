"""The transposition table: bounds on the scores of moves, one 64-bit word to a position.

    | key: 49 bits | 32 + lower bound: 6 bits | 32 - upper bound: 6 bits |

The whole key is kept, so no position is ever taken for another, and a word of zeros knows nothing.
A word is read and written whole, so threads need no lock: a race can only lose a true bound.
A miss in the processor's caches costs as much as several nodes, so the table has two tiers:
positions near the horizon, which are many and cheap to search again, keep to a small one.
"""

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.lanes import WIDTH, Lanes, lane, load_each, where
from dropfour_bots.engine.solving.memory import prefetch, store_word

SMALL_TIER_SLOTS = 1 << 15
SMALL_TIER_PLIES = 17

_FIELD_BITS = 6
_FIELD = (1 << _FIELD_BITS) - 1
_MIDDLE = 32
_KEY_SHIFT = 2 * _FIELD_BITS
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - (1 << 64)
_HALF_WORD = (1 << 32) - 1


@inlined
def addresses_of(keys: Lanes, tier: int, slots: int) -> Lanes:
    """Fibonacci hashing, scaled to any number of slots below 2**31."""
    hashes = keys * _GOLDEN_RATIO >> 32 & _HALF_WORD
    return tier + (hashes * (slots & _HALF_WORD) >> 32 << 3)


@inlined
def prefetch_each(addresses: Lanes) -> None:
    for index in range(WIDTH - 1):
        prefetch(lane(addresses, index))


@inlined
def recall(addresses: Lanes, keys: Lanes) -> tuple[Lanes, Lanes]:
    """The lower and the upper bounds."""
    entries = load_each(addresses)
    known = where(entries >> _KEY_SHIFT == keys, entries, 0)
    return (known >> _FIELD_BITS & _FIELD) - _MIDDLE, _MIDDLE - (known & _FIELD)


@inlined
def remember(address: int, key: int, lower: int, upper: int) -> None:
    store_word(address, key << _KEY_SHIFT | _MIDDLE + lower << _FIELD_BITS | _MIDDLE - upper)
