"""The findings as Markdown tables, and as JSON."""

from collections.abc import Sequence
from typing import Any

from dropfour_client.games.statistics import Share
from dropfour_client.lab.experiments.findings import TrialSummary
from dropfour_client.lab.experiments.plan import MINIMAX, YARDSTICK


def as_text(findings: Sequence[TrialSummary]) -> str:
    main = [[f.trial.title, *_cells(f)] for f in findings if not f.trial.playouts]
    scaling = [
        [f"{f.trial.playouts:,}", *_cells(f), _threats(f)] for f in findings if f.trial.playouts
    ]
    columns = ["Published", "Won-lost, each seed", "Won (95%)", "Distinct"]
    parts = [
        _table(["Experiment", *columns], main),
        f"Minimax is {MINIMAX}.",
        _table(["Games a move", *columns, "Threats missed (95%)"], scaling),
        f"That is montecarlo against {YARDSTICK}.",
    ]
    return "\n\n".join(parts[: 4 if scaling else 2])


def as_json(findings: Sequence[TrialSummary], seeds: Sequence[int]) -> dict[str, Any]:
    return {"seeds": list(seeds), "experiments": [_row(finding) for finding in findings]}


def _row(finding: TrialSummary) -> dict[str, Any]:
    row = {
        "experiment": finding.trial.key,
        "title": finding.trial.title,
        "published": finding.trial.published or None,
        "games": finding.games,
        "distinct_games": finding.distinct_games,
        "results": [
            dict(zip(("wins", "losses", "draws"), r, strict=True)) for r in finding.records
        ],
        "won": _bounds(finding.won),
    }
    if finding.trial.playouts:
        row |= {"playouts": finding.trial.playouts, "threats": finding.threats}
        row |= {"threats_missed": finding.threats_missed, "missed": _bounds(finding.missed)}
    return row


def _bounds(share: Share) -> dict[str, float]:
    return {name: round(value, 4) for name, value in share._asdict().items()}


def _cells(finding: TrialSummary) -> list[str]:
    return [
        finding.trial.published,
        ", ".join(f"{wins}-{losses}" for wins, losses, _ in finding.records),
        _percent(finding.won),
        f"{finding.distinct_games:,}/{finding.games:,}",
    ]


def _threats(finding: TrialSummary) -> str:
    return f"{finding.threats_missed:,} of {finding.threats:,}: {_percent(finding.missed)}"


def _percent(share: Share) -> str:
    return f"{share.value:.1%} ({100 * share.low:.1f}-{100 * share.high:.1f})"


def _table(headings: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    lines = [headings, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
