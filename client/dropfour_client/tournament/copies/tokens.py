"""Source code as tokens, without the comments, strings and layout that a copier can change.

One pattern reads every language in linear time. Pygments' lexers take quadratic time on some texts.
"""

import keyword
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from dropfour_client.tournament.intake.likeness import HASH_COMMENTS, Source

PASSAGE_TOKENS = 16
MOST_TOKENS = 30_000

_NAME, _NUMBER = 1, 2
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_KEYWORDS = frozenset(keyword.kwlist) | {
    *("case", "catch", "do", "false", "fn", "func", "function", "loop", "match", "new", "null"),
    *("struct", "switch", "throw", "true"),
}
# They can be added or left out with no change in what the code does.
_OPTIONAL = frozenset(
    {"{", "}", ";", "const", "final", "inline", "let", "mut", "private", "pub", "public", "var"}
)
_TOKEN = r"(?P<name>[^\W\d]\w*+)|(?P<number>\d[\w.]*+)|(?P<sign>[^\s\\])"


def _string(quote: str) -> str:
    return rf"{quote}(?:[^{quote}\\\n]++|\\.)*+{quote}?"


def _long_string(quote: str) -> str:
    return rf"{quote * 3}(?s:[^{quote}\\]++|\\.|{quote}(?!{quote * 2}))*+(?:{quote * 3})?"


_QUOTES = "\"'"
_LIKE_PYTHON = re.compile(
    rf"#.*|[bfrBFR]{{0,2}}(?:{'|'.join([*map(_long_string, _QUOTES), *map(_string, _QUOTES)])})|"
    rf"^[ \t]*+(?:import|from[ \t]++[\w.]++[ \t]++import)\b[^;\n]*|{_TOKEN}",
    re.MULTILINE,
)
_LIKE_C = re.compile(
    rf"//.*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|{_string(_QUOTES[0])}|'(?:[^'\\\n]|\\.){{0,40}}+'|"
    rf"^[ \t]*+(?:#include|import|use|using)\b[^;\n]*|{_TOKEN}",
    re.MULTILINE,
)


class Tokens:
    """An entry's tokens. Each has its file's number, its start and its end in `places`.

    `passages` has a hash of the PASSAGE_TOKENS tokens from each token on. In it, a name stands only
    for where the passage last used that name, so renaming changes nothing.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        rows = np.array(list(islice(_read(sources), MOST_TOKENS)), np.int64).reshape(-1, 5)
        self.is_cut = len(rows) == MOST_TOKENS or any(source.is_cut for source in sources)
        self.places = rows[:, 2:].astype(np.int32)
        self.passages = _hashes(rows[:, 0].astype(np.uint64), rows[:, 1].astype(np.uint64))

    def covered_by(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which tokens lie in one of the chosen passages."""
        if not len(chosen):
            return np.zeros(len(self.places), bool)
        return np.convolve(chosen, np.ones(PASSAGE_TOKENS, int)) > 0


def _read(sources: Sequence[Source]) -> Iterator[tuple[int, int, int, int, int]]:
    """Each token's kind, how many tokens ago its name was last used, and its place."""
    last_used: dict[str, int] = {}
    count = 0
    for file, source in enumerate(sources):
        is_like_python = PurePath(source.name).suffix.lower() in HASH_COMMENTS
        for found in (_LIKE_PYTHON if is_like_python else _LIKE_C).finditer(source.text):
            if found.lastgroup is None or (text := found[0]) in _OPTIONAL:
                continue
            count, ago = count + 1, 0
            if found.lastgroup == "name" and text not in _KEYWORDS:
                kind, ago, last_used[text] = _NAME, count - last_used.get(text, count), count
            elif found.lastgroup == "number" and len(text) > 1:  # A weight is easily changed.
                kind = _NUMBER
            else:
                kind = zlib.crc32(text.encode(errors="replace"))
            yield kind, ago, file, *found.span()


def _hashes(kinds: NDArray[np.uint64], ago: NDArray[np.uint64]) -> NDArray[np.uint64]:
    count = max(len(kinds) - PASSAGE_TOKENS + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for offset in range(PASSAGE_TOKENS):
        kind, back = kinds[offset : offset + count], ago[offset : offset + count]
        hashes = (hashes + kind + (back * (back <= offset) << np.uint64(32))) * _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes
