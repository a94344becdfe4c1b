"""An entry with what only its grader needs, which the journal and the report never see."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.likeness import Source
from dropfour_client.tournament.model import Entry
from dropfour_protocol.errors import listed


@dataclass(frozen=True)
class Found:
    """A SPEC or an opponent has no `people`. Identical work has one `fingerprint`."""

    entry: Entry
    people: tuple[Person, ...] = ()
    platform: str = ""
    notes: tuple[str, ...] = ()
    time: datetime | None = None  # When it was handed in, by the platform's clock.
    fingerprint: frozenset[bytes] = frozenset()
    code: tuple[Source, ...] = ()

    @property
    def plays(self) -> str:
        return self.entry.adapted or self.entry.target or self.entry.kind

    def noting(self, *notes: str) -> "Found":
        return replace(self, notes=(*self.notes, *notes))


def in_order(found: Iterable[Found]) -> list[Found]:
    return sorted(found, key=lambda one: (one.entry.name.casefold(), one.entry.name))


def by_fingerprint(found: Iterable[Found]) -> dict[frozenset[bytes], list[str]]:
    """The names of the entries that have each set of files."""
    alike = defaultdict(list)
    for one in found:
        if one.fingerprint:
            alike[one.fingerprint].append(one.entry.name)
    return alike


def noting_copies(found: Sequence[Found]) -> list[Found]:
    alike = by_fingerprint(found)

    def noted(one: Found) -> Found:
        others = [name for name in alike.get(one.fingerprint, ()) if name != one.entry.name]
        return (
            one.noting(f"its files are identical to those of {listed(others)}") if others else one
        )

    return list(map(noted, found))
