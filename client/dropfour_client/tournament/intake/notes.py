"""What a teacher should look at before a grade stands. None of it changes a score."""

from collections import defaultdict
from collections.abc import Iterator

from dropfour_bots.submissions.inspector import Contents
from dropfour_bots.submissions.likeness import borrowings, files_in_play, fingerprint
from dropfour_bots.submissions.submission import Submission
from dropfour_protocol.errors import listed


class Notes:
    """Is shown each entry as it is opened, and keeps none of its files."""

    def __init__(self) -> None:
        self._own: dict[str, list[str]] = defaultdict(list)
        self.fingerprints: dict[str, frozenset[bytes]] = defaultdict(frozenset)
        self._owners: dict[str, str] = {}
        self._neighbours: dict[str, set[str]] = {}

    def add(self, name: str, submission: Submission, contents: Contents) -> None:
        files = files_in_play(contents)
        if submission.people:
            self._own[name] += [f"it imports {what}" for what in borrowings(files)]
            self.fingerprints[name] = fingerprint(files)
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
