"""Who was winning after each move, with the mistakes marked, and dots where it is unknown."""

from collections.abc import Collection, Sequence
from statistics import median_low

from textual.content import Content
from textual.widget import Widget

from dropfour_bots.review import MoveReview
from dropfour_client.display.words import MARKS
from dropfour_protocol.thoughts import Thoughts

# The nearer the end, the taller the bar.
_UP, _DOWN = "▃▄▅▆▇█", "▔▀▀▀██"
_SCORES_PER_STEP = 3
_LEVELS = "▁▂▃▄▅▆▇█"
_COLOURS = ("$first-text", "$second-text")


class ValueGraph(Widget):
    BORDER_TITLE = "Who is winning"

    _scores: Sequence[int | None] = ()
    _mistakes: Collection[int] = ()
    _ply = 0
    _own: Sequence[dict[int, float]] = ()

    def show(
        self,
        moves: Sequence[MoveReview],
        mistakes: Collection[int],
        ply: int,
        thoughts: Thoughts = (),
    ) -> None:
        self._scores, self._mistakes, self._ply = [_lead(move) for move in moves], mistakes, ply
        self._own = [_own_scores(thoughts, seat) for seat in (0, 1)]
        self.set_class(any(self._own), "-compared")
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
        up = "".join(_bar(_UP, score or 0) for score in scores)
        down = "".join(_bar(_DOWN, -(score or 0)) for score in scores)
        axis = (self._mark(plies, plies in groups[:x]) for x, plies in enumerate(groups))
        return Content("\n").join(
            [
                *(_own_line(own, seat, groups) for seat, own in enumerate(self._own) if own),
                Content.styled(f"{MARKS[0]} {up}", "$first-text"),
                Content.assemble("  ", *axis),
                Content.styled(f"{MARKS[1]} {down}", "$second-text"),
            ]
        )

    def _mark(self, plies: range, is_marked_already: bool) -> Content:
        is_current = self._ply - 1 in plies and not is_marked_already
        if not is_marked_already and any(ply in self._mistakes for ply in plies):
            return Content.styled("?", f"bold $error{' reverse' * is_current}")
        if is_current:
            return Content.styled("●", "$primary")
        is_unknown = self._scores[plies[-1]] is None
        return Content.styled("·", "$quiet") if is_unknown else Content.styled("─", "$line")


def _lead(move: MoveReview) -> int | None:
    """The least that is proved of the first player's score after the move; None if no result is."""
    if move.played.result is None:
        return None
    score = min(move.played, key=abs)
    return -score if move.seat else score


def _own_scores(thoughts: Thoughts, seat: int) -> dict[int, float]:
    """A bot's scores by ply, from -1 to 1 for the first player.

    Each bot has units of its own, and a win may be a million of them, so its median is half way.
    """
    scores = {
        ply: -one.score if seat else one.score
        for ply, one in enumerate(thoughts)
        if ply % 2 == seat and one and one.score is not None
    }
    usual = median_low([abs(score) for score in scores.values() if score] or [1])
    return {ply: score / (abs(score) + usual) for ply, score in scores.items()}


def _own_line(own: dict[int, float], seat: int, groups: Sequence[range]) -> Content:
    """A score stands until the bot's next move."""
    leads = (own.get(plies[-1], own.get(plies[-1] - 1)) for plies in groups)
    levels = (" " if one is None else _LEVELS[round(3.5 * (one + 1))] for one in leads)
    return Content.styled(f"{MARKS[seat].lower()} {''.join(levels)}", f"{_COLOURS[seat]} 70%")


def _bar(bars: str, score: int) -> str:
    return bars[min(score // _SCORES_PER_STEP, len(bars) - 1)] if score > 0 else " "
