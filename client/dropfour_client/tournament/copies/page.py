"""The teacher's page of evidence. It has no script, and all that students wrote is escaped."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from statistics import median
from string import Template

from dropfour_client.display.words import counted
from dropfour_client.tournament.copies.accuracy import LEAST_MOVES
from dropfour_client.tournament.copies.evidence import Evidence
from dropfour_client.tournament.copies.listing import listing
from dropfour_client.tournament.copies.pairs import LEAST_SHARE, Comparison, Pair

_HERE = Path(__file__).parent
_STYLES = (_HERE.parent.parent / "web/shared/base.css", _HERE / "copies.css")
_PAIRS_WITH_CODE = 50


def page(evidence: Evidence) -> str:
    comparison, usual = evidence.comparison, evidence.choices.usual_agreement()
    pairs = (
        _pair(evidence, pair, usual, has_code=number < _PAIRS_WITH_CODE)
        for number, pair in enumerate(evidence.pairs)
    )
    cut = [name for name, tokens in comparison.tokens.items() if tokens.is_cut]
    return Template((_HERE / "page.html").read_text(encoding="utf-8")).substitute(
        style="".join(path.read_text(encoding="utf-8") for path in _STYLES),
        identical=_identical(evidence.identical),
        entries=len(comparison.tokens),
        count=counted(len(evidence.pairs), "pair"),
        least_share=f"{LEAST_SHARE:.0%}",
        most_holders=comparison.most_holders,
        pairs="\n".join(pairs),
        too_short=_names("Too little source code of their own to compare", comparison.too_short),
        cut=_names("So long that only the first part was compared", cut),
        discs=f"{evidence.judged_discs[0]} to {evidence.judged_discs[-1]}",
        accuracy=_accuracy(evidence),
    )


def _identical(groups: Sequence[Sequence[str]]) -> str:
    if not groups:
        return ""
    rows = ("; ".join(f"<b><bdi>{escape(name)}</bdi></b>" for name in names) for names in groups)
    return (
        f'<section class="card"><h2>Identical files: {counted(len(groups), "group")}</h2>'
        '<p class="note">File names and line ends are ignored. Students who each handed in an '
        "untouched starter are listed too.</p>"
        f"<ul>{''.join(f'<li>{row}</li>' for row in rows)}</ul></section>"
    )


def _pair(evidence: Evidence, pair: Pair, usual: float | None, *, has_code: bool) -> str:
    agreement = evidence.choices.agreement(*pair.names)
    moves = "Too few positions in common to compare moves"
    if agreement.share is not None:
        moves = (
            f"The same move in <b>{agreement.share:.0%}</b> of {agreement.positions:,} positions"
        )
        moves += "" if usual is None else f"; usually {usual:.0%}"
    first, second = (f"<bdi>{escape(name)}</bdi>" for name in pair.names)
    summary = (
        f"<span><b>{first}</b> and <b>{second}</b></span>"
        f"<span><b>{pair.share:.0%}</b> the same code</span><span>{moves}</span>"
    )
    sides = f'<p class="note">Only the first {_PAIRS_WITH_CODE} pairs have their code here.</p>'
    if has_code:
        sides = _side(evidence.comparison, *pair.names)
        sides += _side(evidence.comparison, *reversed(pair.names))
    return f'<details><summary>{summary}</summary><div class="sides">{sides}</div></details>'


def _side(comparison: Comparison, name: str, other: str) -> str:
    code = listing(comparison.tokens[name], comparison.matching(name, other))
    return f'<section><h3>{escape(name)}</h3><div class="code" tabindex="0">{code}</div></section>'


def _names(heading: str, names: Sequence[str]) -> str:
    return f'<p class="note">{heading}: {escape("; ".join(names))}.</p>' if names else ""


def _accuracy(evidence: Evidence) -> str:
    judged = [one for one in evidence.accuracies.values() if one.moves >= LEAST_MOVES]
    if not judged:
        return f"<p>No entry played {LEAST_MOVES} such moves, so none was judged.</p>"
    rows = "".join(
        f"<li><b><bdi>{escape(name)}</bdi></b> kept the result in {one.kept} of {one.moves}, "
        f"at {one.move_ms:,.1f} ms a move</li>"
        for name, one in evidence.near_perfect.items()
    )
    usual = median(one.kept / one.moves for one in judged)
    found = f"<ul>{rows}</ul>" if rows else "<p>No entry is near perfect.</p>"
    return (
        f"{found}<p>The usual figure is {usual:.0%}, among the {len(judged)} that were judged.</p>"
    )
