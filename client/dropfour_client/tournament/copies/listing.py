"""One side of a pair as HTML: the lines that match, marked, with a few lines around them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, islice

import numpy as np
from numpy.typing import NDArray

from dropfour_client.tournament.copies.tokens import Tokens
from dropfour_protocol.safety import printable

_LINES_AROUND = 3
_MOST_LINES, _LONGEST_LINE = 500, 200
_GAP = '<p class="gap">…</p>'

_Span = tuple[int, int]


def listing(tokens: Tokens, matching: NDArray[np.bool_]) -> str:
    """An entry's code as HTML, with the `matching` tokens marked."""
    rows = _rows(tokens, matching)
    shown = "".join(islice(rows, _MOST_LINES))
    return shown + ('<p class="gap">More lines match.</p>' if next(rows, None) else "")


def _rows(tokens: Tokens, matching: NDArray[np.bool_]) -> Iterator[str]:
    for file in np.unique(tokens.places[matching, 0]).tolist():
        source, is_here = tokens.sources[file], tokens.places[:, 0] == file
        lines = source.text.split("\n")
        marks = _marks(lines, tokens.places[is_here, 1:].tolist(), matching[is_here].tolist())
        around = range(-_LINES_AROUND, _LINES_AROUND + 1)
        shown = {line + step for line in marks for step in around}.intersection(range(len(lines)))
        yield f"<h4>{escape(printable(source.name))}</h4>"
        for line in sorted(shown):
            gap = _GAP if line and line - 1 not in shown else ""
            yield f"{gap}<p><i>{line + 1}</i>{_marked(lines[line], marks.get(line, ()))}</p>"


def _marks(
    lines: Sequence[str], places: Sequence[_Span], matching: Sequence[bool]
) -> dict[int, list[_Span]]:
    """The stretches to mark in each line. Tokens that follow each other make one stretch."""
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    marks: dict[int, list[_Span]] = defaultdict(list)
    follows = False
    for (start, end), matches in zip(places, matching, strict=True):
        if matches:
            line = bisect_right(starts, start) - 1
            spans = marks[line]
            first = spans.pop()[0] if follows and spans else start - starts[line]
            spans.append((first, end - starts[line]))
        follows = matches
    return marks


def _marked(line: str, spans: Sequence[_Span]) -> str:
    text = printable(line[:_LONGEST_LINE])
    parts, done = [], 0
    for start, end in spans:
        if start < len(text):
            parts += [escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"]
            done = end
    return "".join([*parts, escape(text[done:]), "…" * (len(line) > _LONGEST_LINE)])
