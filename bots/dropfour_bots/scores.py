"""What the solver's numbers mean. This loads no Numba, so anything may import it."""

from typing import NamedTuple

from dropfour_protocol.rules import STANDARD, Rules


def is_small(rules: Rules) -> bool:
    """Whether any position, even the empty board, is worth waiting for with no limit."""
    return rules.cells <= STANDARD.cells


def win_at(ply: int, rules: Rules) -> int:
    """The score of making a line with the game's disc number `ply`."""
    return (rules.cells + 2 - ply) // 2


class Bounds(NamedTuple):
    """What has been proved of a score: it is at least `low`, and at most `high`."""

    low: int
    high: int

    @property
    def score(self) -> int | None:
        return self.low if self.low == self.high else None

    @property
    def result(self) -> int | None:
        """1 for a win, 0 for a draw, -1 for a loss, and None if more than one is possible."""
        return 1 if self.low > 0 else -1 if self.high < 0 else self.score

    def negated(self) -> "Bounds":
        """The same for the other player."""
        return Bounds(-self.high, -self.low)
