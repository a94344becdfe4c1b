"""The transposition table: bounds on the scores of moves. An entry starts with one word.

    | the key's low bits | MIDDLE + lower bound | MIDDLE - upper bound |

On a board of one word, no position is ever taken for another: keys that differ only in the bits
that do not fit have different slots. On a wider board the word holds a digest of the key, and the
whole key follows it. A word of zeros knows nothing.

The word is read and written whole, so threads need no lock: a race can only lose a true bound.
A miss in the processor's caches costs as much as several nodes, so the table has two tiers:
positions near the horizon, which are many and cheap to search again, keep to a small one.
"""

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.lanes import Lanes, digest, lane, load_each, where
from dropfour_bots.engine.solving.memory import prefetch, store_at
from dropfour_bots.engine.wide import as_cells

from .. import RULES
from ..bitboard import CELLS, COLUMNS, STRIDE, WORDS

ENTRY_WORDS = 1 if WORDS == 1 else 1 + WORDS
SMALL_TIER_SLOTS = 1 << 15
SMALL_TIER_PLIES = 17

_FIELD_BITS = (CELLS // 2 + 1).bit_length() + 1
_FIELD = (1 << _FIELD_BITS) - 1
_MIDDLE = 1 << _FIELD_BITS - 1
_KEY_SHIFT = 2 * _FIELD_BITS
_KEY_COLUMN: int = as_cells((1 << STRIDE) - 1, RULES)
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - (1 << 64)
_HALF_WORD = (1 << 32) - 1

NO_BOUND = -_MIDDLE


@inlined
def either_way(keys: Lanes) -> Lanes:
    """Keys that a position shares with its mirror image, for the large tier."""
    images = keys ^ keys
    for column in range(COLUMNS):
        images |= (keys >> column * STRIDE & _KEY_COLUMN) << (COLUMNS - 1 - column) * STRIDE
    shared: Lanes = where(digest(images) < digest(keys), images, keys)
    return shared


@inlined
def addresses_of(keys: Lanes, tier: int, slots: int) -> Lanes:
    """Fibonacci hashing, scaled to any number of slots below 2**31."""
    hashes: Lanes = digest(keys) * _GOLDEN_RATIO >> 32 & _HALF_WORD
    return tier + (hashes * (slots & _HALF_WORD) >> 32) * (8 * ENTRY_WORDS)


@inlined
def prefetch_each(addresses: Lanes) -> None:
    for index in range(COLUMNS):
        prefetch(lane(addresses, index))


@inlined
def recall(addresses: Lanes, keys: Lanes) -> tuple[Lanes, Lanes]:
    """The lower and the upper bounds."""
    entries = load_each(addresses, addresses)
    if WORDS > 1:
        entries = where(load_each(addresses + 8, keys) == keys, entries, 0)
    return bounds_in(entries, digest(keys))


@inlined
def bounds_in(entries: Lanes, digests: Lanes) -> tuple[Lanes, Lanes]:
    known = where((entries ^ digests << _KEY_SHIFT) >> _KEY_SHIFT, 0, entries)
    return (known >> _FIELD_BITS & _FIELD) - _MIDDLE, _MIDDLE - (known & _FIELD)


@inlined
def remember(addresses: Lanes, keys: Lanes, move: int, lower: int, upper: int) -> None:
    """Store the bounds of the move in one lane."""
    address, bounds = lane(addresses, move), _MIDDLE + lower << _FIELD_BITS | _MIDDLE - upper
    store_at(address, lane(digest(keys), move) << _KEY_SHIFT | bounds)
    if WORDS > 1:
        store_at(address + 8, lane(keys, move))
