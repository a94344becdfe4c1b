"""The findings as SVG: a row for each share, with its interval."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from dropfour_client.games.statistics import Share
from dropfour_client.lab.experiments.findings import TrialSummary
from dropfour_client.lab.experiments.plan import YARDSTICK

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 760, 330, 730, 70, 26
_OURS, _OTHER, _INK, _GRID = "#1f6fb5", "#c8501e", "#222222", "#dddddd"


class _Row(NamedTuple):
    label: str
    marks: str


def charts(findings: Sequence[TrialSummary]) -> dict[str, str]:
    """Each chart's file name and content."""
    learner = [
        _Row(f.trial.title, _dot(f.won) + _diamond(f.trial.published_share))
        for f in findings
        if f.trial.bot.startswith("learner")
    ]
    scaling = [
        _Row(
            f"{f.trial.playouts:,} games a move",
            _dot(f.won) + _whisker(f.missed, _OTHER) + _diamond(f.missed.value),
        )
        for f in findings
        if f.trial.playouts
    ]
    return {
        "learner.svg": _chart("The learner's share of games won", "ours", "published", learner),
        "montecarlo.svg": _chart(
            f"Monte Carlo against {YARDSTICK}",
            "games won",
            "immediate threats missed",
            scaling,
        ),
    }


def mistakes_chart(mistakes: Mapping[str, Share], alphazero: float) -> str:
    rows = [_Row(title, _dot(found)) for title, found in mistakes.items()]
    rows.append(_Row("AlphaZero.jl, with 600 simulations", _diamond(alphazero)))
    return _chart("Mistakes in hard openings", "ours", "published", rows)


def _chart(title: str, dot: str, diamond: str, rows: Sequence[_Row]) -> str:
    bottom = _TOP + _ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 30}" '
        f'width="{_WIDTH}" font-family="sans-serif" font-size="13" fill="{_INK}" role="img">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="#ffffff"/>',
        f'<text x="16" y="26" font-size="16" font-weight="bold">{escape(title)}</text>',
        f'<text x="16" y="48"><tspan fill="{_OURS}">● {dot}</tspan>'
        f'<tspan dx="16" fill="{_OTHER}">◆ {diamond}</tspan>'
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


def _dot(share: Share) -> str:
    return f'{_whisker(share, _OURS)}<circle cx="{_x(share.value)}" r="5" fill="{_OURS}"/>'


def _whisker(share: Share, colour: str) -> str:
    return f'<path d="M{_x(share.low)} 0H{_x(share.high)}" stroke="{colour}" stroke-width="2"/>'


def _diamond(value: float | None) -> str:
    return "" if value is None else f'<path d="M{_x(value)} -6l6 6-6 6-6-6z" fill="{_OTHER}"/>'


def _x(value: float) -> float:
    return round(_LEFT + value * (_RIGHT - _LEFT), 1)
