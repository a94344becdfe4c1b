"""Finds a course's starter files, as the files that many of its students handed in unchanged."""

from collections import Counter
from collections.abc import Sequence

from dropfour_bots.submissions.source import is_python
from dropfour_bots.submissions.starters import Starter, marks
from dropfour_bots.submissions.submission import Submission, readable_files

# Two may be partners, or one may have copied the other's bot to have it taken for a starter.
_ENOUGH_STUDENTS = 3


class SharedFiles:
    """Counts the students who handed in each file.

    `starter` has the files that enough students share. Identical submissions count once.
    """

    def __init__(self, submissions: Sequence[Submission]) -> None:
        self._own: dict[str, frozenset[bytes]] = {}
        different = set()
        for one in submissions:
            files = readable_files(one.whole).values() if one.whole else []
            own = self._own[one.source] = frozenset(marks(files))
            different.add((own, frozenset((f.name, f.size) for f in files if not is_python(f))))
        self._holders = Counter(mark for own, _ in different for mark in own)
        enough = max(2, min(_ENOUGH_STUDENTS, len(submissions)))
        self.starter = {mark for mark, count in self._holders.items() if count >= enough}

    def doubtful(self, submission: Submission) -> Starter:
        """Its files that another student has too, but too few to show that they are starters."""
        own = self._own.get(submission.source, frozenset())
        return {mark for mark in own if self._holders[mark] > 1} - submission.starter
