"""Who was winning after each move, with the mistakes marked."""

from collections.abc import Collection, Sequence

from textual.content import Content
from textual.widget import Widget

from dropfour_client.display.words import MARKS

# The nearer the end, the taller the bar.
_UP, _DOWN = "▃▄▅▆▇█", "▔▀▀▀██"
_SCORES_PER_STEP = 3


class ValueGraph(Widget):
    BORDER_TITLE = "Who is winning"

    _scores: Sequence[int] = ()
    _mistakes: Collection[int] = ()
    _ply = 0

    def show(self, scores: Sequence[int], mistakes: Collection[int], ply: int) -> None:
        """`scores` are the first player's, after each move."""
        self._scores, self._mistakes, self._ply = scores, mistakes, ply
        self.refresh()

    def render(self) -> Content:
        count, width = len(self._scores), max(1, self.size.width - 2)
        # Each character shows the last of its moves. In a short game, a move is two wide.
        across = min(width, count * (2 if 2 * count <= width else 1))
        groups = [
            range(x * count // across, max(x * count // across + 1, (x + 1) * count // across))
            for x in range(across)
        ]
        scores = [self._scores[plies[-1]] for plies in groups]
        up = "".join(_bar(_UP, score) for score in scores)
        down = "".join(_bar(_DOWN, -score) for score in scores)
        axis = (self._mark(plies, plies in groups[:x]) for x, plies in enumerate(groups))
        return Content("\n").join(
            [
                Content.styled(f"{MARKS[0]} {up}", "$first-text"),
                Content.assemble("  ", *axis),
                Content.styled(f"{MARKS[1]} {down}", "$second-text"),
            ]
        )

    def _mark(self, plies: range, is_marked_already: bool) -> Content:
        is_current = self._ply - 1 in plies and not is_marked_already
        if not is_marked_already and any(ply in self._mistakes for ply in plies):
            return Content.styled("?", f"bold $error{' reverse' * is_current}")
        return Content.styled("●", "$primary") if is_current else Content.styled("─", "$line")


def _bar(bars: str, score: int) -> str:
    return bars[min(score // _SCORES_PER_STEP, len(bars) - 1)] if score > 0 else " "
