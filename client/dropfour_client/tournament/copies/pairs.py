"""Finds the pairs of entries that share the most code, leaving out the starter code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dropfour_client.tournament.copies.tokens import Tokens
from dropfour_client.tournament.intake.likeness import Source

LEAST_SHARE = 0.3
# Less than this, which is about ten lines, is alike by chance.
LEAST_PASSAGES = 100
# A passage is starter code if more entries have it than both of these.
_FEW_ENTRIES, _PART_OF_CLASS = 4, 0.25


@dataclass(frozen=True)
class Pair:
    """Two entries with much the same code.

    `share` is of the own passages of the one that has fewer, so padding hides nothing.
    """

    names: tuple[str, str]
    share: float


class Comparison:
    """Compares every entry's own passages of code with every other's.

    An entry's own passages are those that are not `given`, or shared by much of the class.
    """

    def __init__(self, code: Mapping[str, Sequence[Source]], given: Sequence[Source] = ()) -> None:
        self.tokens = {name: Tokens(sources) for name, sources in code.items()}
        distinct = {name: np.unique(tokens.passages) for name, tokens in self.tokens.items()}
        passages, holders = np.unique(np.concatenate(list(distinct.values())), return_counts=True)
        self.most_holders = max(_FEW_ENTRIES, int(_PART_OF_CLASS * len(code)))
        common = passages[holders > self.most_holders]
        self._starter = np.unique(np.concatenate([common, *(Tokens([s]).passages for s in given)]))
        self._own = {name: one[~_among(one, self._starter)] for name, one in distinct.items()}
        self._shared = passages[holders > 1]

    @property
    def too_short(self) -> list[str]:
        return [name for name, own in self._own.items() if len(own) < LEAST_PASSAGES]

    def pairs(self) -> list[Pair]:
        """The likeliest first. A group gets just enough pairs to join it, so it buries no other."""
        names, counts = list(self._own), self._counts()
        sizes = np.array([len(own) for own in self._own.values()])
        shares = counts / np.maximum(np.minimum.outer(sizes, sizes), 1)
        likely = np.triu((shares >= LEAST_SHARE) & (counts >= LEAST_PASSAGES), 1)
        order = np.lexsort((-counts[likely], -shares[likely]))
        groups, pairs = np.arange(len(names)), []
        for a, b in np.argwhere(likely)[order].tolist():
            if groups[a] != groups[b]:
                groups[groups == groups[b]] = groups[a]
                pairs.append(Pair((names[a], names[b]), float(shares[a, b])))
        return pairs

    def matching(self, name: str, other: str) -> NDArray[np.bool_]:
        """Which of an entry's tokens the other has too, less those of the starter code."""
        tokens = self.tokens[name]
        in_starter = tokens.covered_by(_among(tokens.passages, self._starter))
        return tokens.covered_by(_among(tokens.passages, self._own[other])) & ~in_starter

    def _counts(self) -> NDArray[np.int64]:
        """How many own passages each entry has in common with each."""
        held = [
            np.searchsorted(self._shared, own[_among(own, self._shared)])
            for own in self._own.values()
        ]
        passages = np.concatenate(held)
        holders = np.repeat(np.arange(len(held)), list(map(len, held)))
        rows = []
        for own in held:
            is_own = np.zeros(len(self._shared), bool)
            is_own[own] = True
            rows.append(np.bincount(holders[is_own[passages]], minlength=len(held)))
        return np.array(rows)


def _among(passages: NDArray[np.uint64], ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """As `np.isin`, which would sort the long array on each call."""
    return np.searchsorted(ordered, passages, "right") > np.searchsorted(ordered, passages)
