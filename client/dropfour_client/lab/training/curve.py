"""A network's learning curve: in words, as a table and as a chart."""

import math
from collections.abc import Sequence
from typing import NamedTuple

SIMULATIONS = 600
MCTS_SIMULATIONS = 1000
# AlphaZero.jl's best share of mistakes on Pons's begin-hard, with as many simulations.
ALPHAZERO = 0.063

_BAR_WIDTH = 40
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 760, 400, 60, 730, 60, 350
_OURS, _OTHER, _INK, _GRID = "#1f6fb5", "#c8501e", "#222222", "#dddddd"


class Point(NamedTuple):
    """The solver's tests are for the standard board, and the games against mcts for the others."""

    games: int
    seconds: float
    score_against_dumb: float
    score_against_perfect: float | None = None
    mistakes: float | None = None
    score_against_mcts: float | None = None

    @property
    def height(self) -> float:
        """The figure that the curve follows."""
        return (self.score_against_mcts or 0) if self.mistakes is None else self.mistakes


def describe_point(point: Point) -> str:
    start = f"After {point.games:,} games, at {_clock(point.seconds)}, it"
    if point.mistakes is None:
        return f"{start} scores {point.height:.1%} against mcts"
    return f"{start} errs in {point.mistakes:.1%} of hard openings (AlphaZero.jl: {ALPHAZERO:.1%})"


def table(curve: Sequence[Point]) -> list[str]:
    if not curve:
        return []
    has_solver, top = curve[0].mistakes is not None, _top(curve)
    titles = "Against perfect  Mistakes" if has_solver else "Against mcts"
    lines = [f"   Time       Games  Against dumb  {titles}"]
    for point in curve:
        bar = "#" * round(_BAR_WIDTH / 2 * point.height / top)
        last = f"{point.height:12.1%}"
        if has_solver:
            last = f"{point.score_against_perfect:15.1%}  {point.height:8.1%}"
        first = f"{_clock(point.seconds):>7}  {point.games:10,}  {point.score_against_dumb:12.1%}"
        lines.append(f"{first}  {last}  {bar}".rstrip())
    legend = ["A score is its share of the points when it moves first, with no search."]
    if has_solver:
        legend.append(
            f"Mistakes are in hard openings, with {SIMULATIONS} simulations. "
            f"AlphaZero.jl made {ALPHAZERO:.1%}."
        )
    return [*lines, "", *legend]


def chart(curve: Sequence[Point]) -> str:
    """As SVG, against time."""
    has_solver, top = curve[0].mistakes is not None, _top(curve)
    longest = max(curve[-1].seconds, 4)
    title = f"Score with no search against mcts:simulations={MCTS_SIMULATIONS}"
    if has_solver:
        title = f"Mistakes in hard openings, with {SIMULATIONS} simulations"

    def x(seconds: float) -> float:
        return round(_LEFT + seconds / longest * (_RIGHT - _LEFT), 1)

    def y(share: float) -> float:
        return round(_BOTTOM - share / top * (_BOTTOM - _TOP), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'width="{_WIDTH}" font-family="sans-serif" font-size="13" fill="{_INK}" role="img">',
        f'<title>{title}</title><rect width="100%" height="100%" fill="#ffffff"/>',
        f'<text x="16" y="30" font-size="16" font-weight="bold">{title}</text>',
        f'<text x="{_RIGHT}" y="{_BOTTOM + 40}" text-anchor="end">Minutes of training</text>',
    ]
    for tick in range(6):
        share, seconds = top * tick / 5, longest * tick / 5
        parts += [
            f'<path d="M{_LEFT} {y(share)}H{_RIGHT}" stroke="{_GRID}"/>',
            f'<text x="{_LEFT - 8}" y="{y(share) + 4}" text-anchor="end">{share:.0%}</text>',
            f'<text x="{x(seconds)}" y="{_BOTTOM + 20}" text-anchor="middle">',
            f"{_clock(seconds)}</text>",
        ]
    if has_solver:
        parts += [
            f'<path d="M{_LEFT} {y(ALPHAZERO)}H{_RIGHT}" stroke="{_OTHER}" stroke-dasharray="6"/>',
            f'<text x="{_RIGHT}" y="{y(ALPHAZERO) - 8}" text-anchor="end" fill="{_OTHER}">'
            "AlphaZero.jl, after 15 hours on a GPU</text>",
        ]
    points = [(x(point.seconds), y(point.height)) for point in curve]
    line = " ".join(f"{across},{down}" for across, down in points)
    parts.append(f'<polyline points="{line}" fill="none" stroke="{_OURS}" stroke-width="2"/>')
    parts += [
        f'<circle cx="{across}" cy="{down}" r="3" fill="{_OURS}"/>' for across, down in points
    ]
    return "\n".join([*parts, "</svg>\n"])


def _top(curve: Sequence[Point]) -> float:
    """The end of the scale: a whole number of tenths."""
    if curve[0].mistakes is None:
        return 1
    return math.ceil(10 * max(ALPHAZERO, *(point.height for point in curve))) / 10


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
