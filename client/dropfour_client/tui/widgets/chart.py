"""A player's rating over time."""

import time
from collections.abc import Sequence

from textual.app import RenderResult
from textual.color import Color
from textual.content import Content
from textual_plotext import PlotextPlot

_DAY = 24 * 60 * 60
_COLUMNS_PER_TICK = 24
_LEAST_SPAN = 20


class RatingChart(PlotextPlot):
    BORDER_TITLE = "Rating"

    points: Sequence[tuple[float, int]] = ()

    def show(self, points: Sequence[tuple[float, int]]) -> None:
        self.points = points
        self.refresh()

    def render(self) -> RenderResult:
        if len({moment for moment, _ in self.points}) < 2:
            return Content.styled(" The chart appears as the rating changes.", "$quiet italic")
        start, span = self.points[0][0], self.points[-1][0] - self.points[0][0]
        ratings = [rating for _, rating in self.points]
        low = min(ratings) // 10 * 10
        high = low + ((max(ratings) - low) // _LEAST_SPAN + 1) * _LEAST_SPAN
        steps = max(1, self.size.width // _COLUMNS_PER_TICK)
        ticks = [span * step / steps for step in range(steps + 1)]
        pattern = "%d %b" if span > 3 * _DAY else "%a %H:%M" if span > 600 else "%H:%M:%S"
        self.plt.clear_data()
        self.plt.frame(False)
        self.plt.plot(
            [moment - start for moment, _ in self.points],
            ratings,
            marker="braille",
            color=Color.parse(self.app.theme_variables["primary"]).rgb,
        )
        self.plt.ylim(low, high)
        levels: list[float] = [low, (low + high) // 2, high]
        self.plt.yticks(levels, [f"{level} " for level in levels])
        self.plt.xticks(ticks, [time.strftime(pattern, time.localtime(start + t)) for t in ticks])
        return super().render()
