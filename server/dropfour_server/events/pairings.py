"""In a round robin everyone meets. In a gauntlet its bots meet the rest, and nobody else meets."""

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
