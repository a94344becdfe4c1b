"""Positions, one to a line, each perhaps followed by its score."""

import codecs
import io
import re
from collections.abc import Iterator

from dropfour_protocol.board import CELLS

LONGEST_LINE = 1000
_HEADING = re.compile(r"(moves?|positions?)( scores?)?", re.IGNORECASE)
_SCORE = re.compile(r"[-+]?(0|[1-9][0-9]?)")


def read_lines(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Numbered lines as they arrive, less blank ones, `#` comments and a heading.

    A line that is too long is cut to one character more than LONGEST_LINE.
    """
    is_wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(stream, "utf-16" if is_wide else "utf-8-sig", errors="replace")
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(LONGEST_LINE)
        kept = line.removesuffix("\n").partition("#")[0]
        if len(kept) > LONGEST_LINE:
            yield number, kept
        elif (words := " ".join(re.findall(r'[^\s,;"]+', kept))) and not _HEADING.fullmatch(words):
            yield number, words


def split_score(line: str) -> tuple[str, int | None]:
    """Tell `4453 -2` and `4453 2`, which end in a score, from `4 4 5 3 2` and `44 53`."""
    *before, last = line.replace("\N{MINUS SIGN}", "-").split()
    if not before or not _SCORE.fullmatch(last) or abs(int(last)) > CELLS // 2:
        return line, None
    one_by_one = all(len(word) == 1 for word in before) and before != ["-"]
    if last[0] in "+-" or (len(last) > 1 if one_by_one else len(before) == 1):
        return " ".join(before), int(last)
    return line, None
