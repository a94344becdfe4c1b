"""One student's grade: what their entry earned, less lateness, or what the teacher gave."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dropfour_client.display.words import counted, one_line
from dropfour_client.tournament.grading.adjustments import Adjustment, read_adjustments
from dropfour_client.tournament.grading.late_work import Lateness, lateness
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.grading.owners import Author
from dropfour_client.tournament.grading.ungraded import Doubt
from dropfour_client.tournament.model import TournamentError


@dataclass(frozen=True)
class Grade:
    """One student's grade.

    `score` is the entry's share of full marks, once it is known. With a `doubt`, the grade is
    left to the teacher.
    """

    author: Author
    adjustment: Adjustment
    lateness: Lateness
    percent_per_day: float
    score: float | None = None
    doubt: Doubt | None = None

    @property
    def entry(self) -> str | None:
        return self.author.work.entry.name if self.author.work else None

    @property
    def is_given(self) -> bool:
        """Whether the teacher chose it, whatever the games say."""
        return self.adjustment.grade is not None

    @property
    def points(self) -> float | None:
        if self.is_given or self.score is None:
            return self.adjustment.grade
        penalty = self.lateness.days * self.percent_per_day / 100
        return self.author.maximum * max(0.0, self.score - penalty)

    def scored(self, scores: Mapping[str, float], doubts: Mapping[str, Doubt]) -> "Grade":
        """This grade with its entry's score and doubt. `scores` and `doubts` are by entry."""
        if self.entry is None:
            return replace(self, score=0.0)
        doubt = doubts.get(self.entry) or (self.lateness.doubt if self.percent_per_day else None)
        return replace(self, score=scores.get(self.entry), doubt=None if self.is_given else doubt)


def unscored(authors: Sequence[Author], options: GradingOptions) -> list[Grade]:
    """All that is known of their grades before any game."""
    percent, adjustments = options.late_percent_per_day or 0.0, {}
    if options.adjust:
        is_whole_class = not options.gradescope
        adjustments = read_adjustments(options.adjust, authors, is_whole_class=is_whole_class)
    if percent and not options.due and any(one.work and one.work.time for one in authors):
        raise TournamentError("--late-percent-per-day needs the deadline; add --due")
    rows = [adjustments.get(author, Adjustment()) for author in authors]
    return [
        Grade(author, row, lateness(author, row, options.due), percent)
        for author, row in zip(authors, rows, strict=True)
    ]


def remarks_on(grades: Sequence[Grade], options: GradingOptions) -> Iterator[str]:
    """What lateness and the teacher's table will do, for the teacher to check."""
    percent = options.late_percent_per_day
    authors = [grade.author for grade in grades]
    has_times = any(
        (one.work and one.work.time) or (one.student and one.student.handed_in) for one in authors
    )
    if percent and not has_times:
        yield "No submission has a time, so work is late only if its platform or --adjust says so"
    cost = f"lose {percent:g}% a day" if percent else "lose nothing without --late-percent-per-day"
    for news, cases in {
        f"Late, and {cost}": [
            f"{one.author.name} ({counted(one.lateness.days, 'day')})"
            for one in grades
            if one.lateness.days and not (one.lateness.doubt or one.is_given)
        ],
        f"Graded in {options.adjust}": [
            f"{one.author.name} ({one.adjustment.grade:g})" for one in grades if one.is_given
        ],
    }.items():
        if cases:
            yield one_line(f"{news}: {'; '.join(cases)}")
