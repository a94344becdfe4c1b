"""What a teacher should look at before a grade stands. None of it changes a score."""

from collections import defaultdict
from collections.abc import Iterator

from dropfour_bots.submissions.classes import Submission
from dropfour_bots.submissions.inspector import Contents
from dropfour_bots.submissions.likeness import borrowings, files_in_play, fingerprint
from dropfour_protocol.errors import listed


class Notes:
    """Is shown each entry as it is opened, and keeps none of its files."""

    def __init__(self) -> None:
        self._own: dict[str, list[str]] = defaultdict(list)
        self._alike: dict[frozenset[bytes], list[str]] = defaultdict(list)
        self._owners: dict[str, str] = {}
        self._neighbours: dict[str, set[str]] = {}

    def add(self, name: str, submission: Submission, contents: Contents) -> None:
        files = files_in_play(contents)
        if submission.people:
            self._own[name] += [f"it imports {what}" for what in borrowings(files)]
        if submission.people and (mark := fingerprint(files)):
            self._alike[mark].append(name)
        self._owners[submission.source] = name
        if not submission.whole:
            # A loose file takes what it names from the folder that the whole class shares.
            folder, slash, _ = submission.source.rpartition("/")
            tops = {path.partition("/")[0] for path in contents.files}
            self._neighbours[name] = {f"{folder}{slash}{top}" for top in tops} - {submission.source}

    def of(self, name: str) -> Iterator[str]:
        yield from self._own[name]
        if rivals := sorted(self._neighbours.get(name, set()) & self._owners.keys()):
            yield f"it uses the entry of {listed([self._owners[source] for source in rivals])}"
        for names in self._alike.values():
            if name in names and len(names) > 1:
                others = [other for other in names if other != name]
                yield f"its files are identical to those of {listed(others)}"
