"""Finds names that differ from a taken one only to a computer, by Unicode's list of confusables."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

_DIRECTION_MARK = "\u200e"  # The list puts it around right-to-left letters.
_CAPITALS = 2  # The last of a name's looks.


class Lookalikes:
    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[tuple[int, str], str] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        for look in _looks(name):
            self._names.setdefault(look, name)

    def find(self, name: str) -> str | None:
        for look in _looks(name):
            other = self._names.get(look)
            # Plain letters that meet only as capitals, like `i` and `1`, look different.
            if other and not (look[0] == _CAPITALS and name.isascii() and other.isascii()):
                return other
        return None


def _looks(name: str) -> Iterator[tuple[int, str]]:
    """Case tells no names apart, and letters that are alike in one case may not be in the other."""
    return enumerate(map(_skeleton, (name, name.casefold(), name.upper())))


def _skeleton(text: str) -> str:
    return "".join(map(_standard, unicodedata.normalize("NFD", text)))


@cache
def _standard(character: str) -> str:
    """One spelling for all that look like it. Each is linked to a prototype, and that to all."""
    alike = {character} | _alike(character)
    alike = alike.union(*map(_alike, alike))
    chosen = min(alike, key=lambda text: (-len(text), text))
    return chosen if len(chosen) == 1 else _skeleton(chosen)


def _alike(text: str) -> set[str]:
    from confusable_homoglyphs.confusables import confusables_data  # Takes 60 ms.

    marked = f"{_DIRECTION_MARK}{text}{_DIRECTION_MARK}"
    found = confusables_data.get(text) or confusables_data.get(marked, ())
    return {glyph["c"].strip(_DIRECTION_MARK) for glyph in found}
