"""Something handed in, which may be opened as one entry."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from dropfour_bots.submissions.inspector import Contents, files_of, one_entry
from dropfour_bots.submissions.items import File, Item, Unusable
from dropfour_bots.submissions.starters import Starter

Say = Callable[[str], None]


@dataclass(frozen=True)
class Person:
    """Someone who handed in. `name` may be a group's, and is empty where marking is anonymous.

    `ids` are by kind: `canvas` and `moodle` for those platforms' own numbers, `student`, `email`,
    `login`, `repository`, and `file` for what a student called their file.
    """

    name: str
    ids: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    """Something handed in. `names` go from short to long, and `path` tells repeats.

    `open` may raise Unusable. `whole` is the folder or archive, where all of one is the entry's,
    and otherwise `loose` is its file, if it is no SPEC. `people` handed it in, on a `platform` or
    not, which may give its `time`. `notes` are for their grader.
    """

    names: tuple[str, ...]
    source: str
    open: Callable[[], Contents]
    path: str = ""
    whole: Item | None = None
    people: tuple[Person, ...] = ()
    platform: str = ""
    notes: tuple[str, ...] = ()
    time: datetime | None = None
    main: str | None = None
    starter: Starter = frozenset()
    loose: Item | None = None


def one_submission(
    item: Item, source: str, open_loose: Callable[[], Contents] | None = None
) -> Submission:
    """A folder or an archive, or else a loose file and the way to open it."""
    return Submission(
        (item.stem, item.name, source),
        source,
        open_loose or partial(one_entry, item),
        path=os.path.realpath(source) if open_loose else "",
        whole=None if open_loose else item,
        loose=item if open_loose else None,
        people=(Person(item.stem, {"file": item.stem}),),
    )


def choosing_by(submission: Submission, main: str | None, starter: Starter) -> Submission:
    """The same, but choosing its bot by `main`, and knowing the course's starter files."""
    if not submission.whole:
        return submission
    opening = partial(one_entry, submission.whole, main, starter)
    return replace(submission, open=opening, main=main, starter=starter)


def readable_files(item: Item) -> dict[str, File]:
    """An entry that cannot be read has none. The cause is given when it is opened."""
    with suppress(Unusable):
        return files_of(item)
    return {}
