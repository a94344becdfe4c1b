"""The findings as SVG: a row for each share, with its interval."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from dropfour_client.games.statistics import Share
from dropfour_client.lab.experiments.findings import TrialSummary
from dropfour_client.lab.experiments.plan import YARDSTICK

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 760, 330, 730, 70, 26
_OURS, _OTHER, _INK, _GRID = "#1f6fb5", "#c8501e", "#222222", "#dddddd"


class ChartRow(NamedTuple):
    label: str
    marks: str


def charts(findings: Sequence[TrialSummary]) -> dict[str, str]:
    """Each chart's file name and content."""
    learner = [
        ChartRow(f.trial.title, dot(f.won) + diamond(f.trial.published_share))
        for f in findings
        if f.trial.bot.startswith("learner")
    ]
    scaling = [
        ChartRow(
            f"{f.trial.playouts:,} games a move",
            dot(f.won) + _whisker(f.missed, _OTHER) + diamond(f.missed.value),
        )
        for f in findings
        if f.trial.playouts
    ]
    return {
        "learner.svg": chart("The learner's share of games won", "ours", "published", learner),
        "montecarlo.svg": chart(
            f"Monte Carlo against {YARDSTICK}",
            "games won",
            "immediate threats missed",
            scaling,
        ),
    }


def chart(title: str, dot_key: str, diamond_key: str, rows: Sequence[ChartRow]) -> str:
    """The two keys say what a dot and a diamond stand for."""
    bottom = _TOP + _ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 30}" '
        f'width="{_WIDTH}" font-family="sans-serif" font-size="13" fill="{_INK}" role="img">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="#ffffff"/>',
        f'<text x="16" y="26" font-size="16" font-weight="bold">{escape(title)}</text>',
        f'<text x="16" y="48"><tspan fill="{_OURS}">● {dot_key}</tspan>'
        f'<tspan dx="16" fill="{_OTHER}">◆ {diamond_key}</tspan>'
        '<tspan dx="16">Lines are 95% intervals.</tspan></text>',
    ]
    for percent in range(0, 101, 25):
        x = _x(percent / 100)
        parts += [
            f'<path d="M{x} {_TOP - _ROW // 2}V{bottom}" stroke="{_GRID}"/>',
            f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{percent}%</text>',
        ]
    for index, row in enumerate(rows):
        label = f'<text x="{_LEFT - 14}" y="4" text-anchor="end">{escape(row.label)}</text>'
        parts.append(
            f'<g transform="translate(0 {_TOP + 6 + _ROW * index})">{label}{row.marks}</g>'
        )
    return "\n".join([*parts, "</svg>\n"])


def dot(share: Share) -> str:
    return f'{_whisker(share, _OURS)}<circle cx="{_x(share.value)}" r="5" fill="{_OURS}"/>'


def _whisker(share: Share, colour: str) -> str:
    return f'<path d="M{_x(share.low)} 0H{_x(share.high)}" stroke="{colour}" stroke-width="2"/>'


def diamond(value: float | None) -> str:
    return "" if value is None else f'<path d="M{_x(value)} -6l6 6-6 6-6-6z" fill="{_OTHER}"/>'


def _x(value: float) -> float:
    return round(_LEFT + value * (_RIGHT - _LEFT), 1)
