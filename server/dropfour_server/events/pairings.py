"""Pairings that no result changes. In a gauntlet its bots meet the rest, and nobody else meets."""

from collections.abc import Collection


def meet(one: str, other: str, gauntlet: Collection[str]) -> bool:
    """An empty `gauntlet` means a round robin."""
    if gauntlet:
        return (one in gauntlet) != (other in gauntlet)
    return one != other


def count_pairings(names: Collection[str], gauntlet: Collection[str]) -> int:
    """How many pairs of these entrants meet."""
    if gauntlet:
        opponents = sum(name in gauntlet for name in names)
        return opponents * (len(names) - opponents)
    return len(names) * (len(names) - 1) // 2


def circle_round(count: int, number: int) -> list[tuple[int, ...]]:
    """Round `number`, from 0, of a round robin among `count` seeds. A seed alone has a bye.

    Each pair is in seat order, and over all rounds nobody has one seat twice more than the other.
    """
    turning = count - 1 + count % 2
    pairs: list[tuple[int, ...]] = []
    for step in range(1, turning // 2 + 1):
        pair = (number + step) % turning, (number - step) % turning
        pairs.append(pair if step % 2 else pair[::-1])
    if count % 2:
        return [*pairs, (number,)]
    return [(number, turning) if number % 2 else (turning, number), *pairs]


def bracket(count: int) -> list[tuple[int, ...]]:
    """A knockout's first round, top to bottom. The best seeds get the byes, and meet last."""
    order = [0]
    while len(order) < count:
        order = [one for seed in order for one in (seed, 2 * len(order) - 1 - seed)]
    pairs = zip(order[::2], order[1::2], strict=True)
    return [tuple(seed for seed in pair if seed < count) for pair in pairs]
