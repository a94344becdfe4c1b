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
    """The results of one test of a network.

    The standard board has games against perfect play, and the others have games against mcts.
    `mistakes` are in hard openings on the standard board, and elsewhere in any solved positions.
    """

    games: int
    seconds: float
    score_against_dumb: float
    score_against_perfect: float | None = None
    mistakes: float | None = None
    score_against_mcts: float | None = None

    @property
    def is_standard(self) -> bool:
        return self.score_against_mcts is None

    @property
    def height(self) -> float:
        """The figure that the curve follows."""
        return (self.mistakes if self.is_standard else self.score_against_mcts) or 0


def describe_point(point: Point) -> str:
    start = f"After {point.games:,} games, at {_clock(point.seconds)}, it"
    if not point.is_standard:
        errs = "" if point.mistakes is None else f", and errs in {point.mistakes:.1%} of positions"
        return f"{start} scores {point.height:.1%} against mcts{errs}"
    return f"{start} errs in {point.height:.1%} of hard openings (AlphaZero.jl: {ALPHAZERO:.1%})"


def table(curve: Sequence[Point]) -> list[str]:
    if not curve:
        return []
    is_standard, top = curve[0].is_standard, _top(curve)
    has_mistakes = curve[0].mistakes is not None
    titles = ("Against perfect" if is_standard else "Against mcts") + "  Mistakes" * has_mistakes
    lines = [f"   Time       Games  Against dumb  {titles}"]
    for point in curve:
        bar = "#" * round(_BAR_WIDTH / 2 * point.height / top)
        last = f"{point.height:12.1%}"
        if is_standard:
            last = f"{point.score_against_perfect:15.1%}"
        if has_mistakes:
            last += f"  {point.mistakes:8.1%}"
        first = f"{_clock(point.seconds):>7}  {point.games:10,}  {point.score_against_dumb:12.1%}"
        lines.append(f"{first}  {last}  {bar}".rstrip())
    legend = ["A score is its share of the points when it moves first, with no search."]
    if is_standard:
        legend.append(
            f"Mistakes are in hard openings, with {SIMULATIONS} simulations. "
            f"AlphaZero.jl made {ALPHAZERO:.1%}."
        )
    elif has_mistakes:
        legend.append(
            f"Mistakes are in positions that the solver can settle, with {SIMULATIONS} simulations."
        )
    return [*lines, "", *legend]


def chart(curve: Sequence[Point]) -> str:
    """The curve against time, as SVG."""
    is_standard, top = curve[0].is_standard, _top(curve)
    longest = max(curve[-1].seconds, 4)
    title = f"Score with no search against mcts:simulations={MCTS_SIMULATIONS}"
    if is_standard:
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
    if is_standard:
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
    if not curve[0].is_standard:
        return 1
    return math.ceil(10 * max(ALPHAZERO, *(point.height for point in curve))) / 10


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
