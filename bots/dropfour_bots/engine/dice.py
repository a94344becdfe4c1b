"""Random numbers for kernels: Marsaglia's xorshift, whose state is any int64 but 0."""

from random import Random

from dropfour_bots.engine.kernel import inlined

_LOW_32_BITS = (1 << 32) - 1
_LOW_57_BITS = (1 << 57) - 1


def new_dice(rng: Random) -> int:
    return rng.getrandbits(63) | 1


@inlined
def roll(dice: int) -> int:
    """The next state. Shifts alone, because not every processor multiplies 64-bit vectors."""
    dice ^= dice << 13
    dice ^= dice >> 7 & _LOW_57_BITS
    return dice ^ dice << 17


@inlined
def face(dice: int, sides: int) -> int:
    """The number that the state shows, from 0 to `sides` - 1."""
    return (dice >> 32 & _LOW_32_BITS) * sides >> 32
