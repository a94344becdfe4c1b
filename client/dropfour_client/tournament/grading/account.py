"""How a grade came about, in words for its student. They name nobody else."""

import math
from typing import NamedTuple

from dropfour_client.display.words import counted, describe_record, one_line
from dropfour_client.tournament.draws import is_seed_secret, replay_options
from dropfour_client.tournament.grading.grade import Grade
from dropfour_client.tournament.grading.ungraded import Decision
from dropfour_client.tournament.standings import TournamentResults


class Line(NamedTuple):
    title: str
    how: str
    points: str


def headline(grade: Grade) -> str:
    if grade.doubt and grade.doubt.decision is Decision.EXCUSED:
        return "Excused"
    if grade.doubt or grade.points is None:
        return "Not final"
    return f"{figure(grade.points)} of {figure(grade.author.maximum)}"


def account(grade: Grade, results: TournamentResults) -> list[Line]:
    if grade.entry is None or grade.score is None:
        lines = [Line("No submission", "None was found under your name.", "")]
    else:
        lines = [*_earned(grade.entry, grade.score, grade.author.maximum, results), *_late(grade)]
    if grade.adjustment.grade is not None:
        given = figure(grade.adjustment.grade)
        lines.append(Line("Set by your teacher", "This replaces the above.", given))
    return lines


def summary(grade: Grade, results: TournamentResults) -> str:
    """The same in one short paragraph, for a platform's comment."""
    lines = [f"{line.title}: {line.points or line.how}" for line in account(grade, results)]
    sentences = (f"{text.removesuffix('.')}." for text in (headline(grade), *lines))
    return one_line(" ".join([*sentences, grade.adjustment.comment]))


def explained(grade: Grade, results: TournamentResults) -> str:
    """The summary for a student who gets no page, with how to repeat a move of their log."""
    settings = results.plan.settings
    options = "" if is_seed_secret(settings) else replay_options(settings)
    again = f"\n\nTo repeat a move: dropfour think BOT MOVES {options}, with its game's two options"
    return summary(grade, results) + again * bool(options)


def _earned(entry: str, score: float, maximum: float, results: TournamentResults) -> list[Line]:
    def line(title: str, how: str, weight: float, earned: float) -> Line:
        worth = maximum * weight
        return Line(title, how, f"{figure(worth * earned)} of {figure(worth)}")

    if marks := results.marks.get(entry):
        lines = [line(mark.name, mark.how, mark.weight, mark.earned) for mark in marks]
        own = math.fsum(mark.weight * mark.earned for mark in marks)
    else:
        record = results.table.records[entry]
        how = (
            f"Your bot took {record.points:g} of the {record.games:,} points: "
            f"{describe_record(record.wins, record.losses, record.draws)}. A draw is half a point."
        )
        own = record.score
        lines = [
            line("Games", how if record.games else "Your bot played no game that counts.", 1, own)
        ]
    if change := round(maximum * (score - own), 2):
        how = "Entries that are the same get the mean of their scores, which differ only by luck."
        lines.append(Line("Equal work", how, f"{change:+g}".replace("-", "−")))
    return lines


def _late(grade: Grade) -> list[Line]:
    (days, doubt), extra = grade.lateness, grade.adjustment.extra_days
    extension = f"Your extension of {extra:g} day{'s' * (extra != 1)} is counted." * bool(extra)
    if not grade.percent_per_day or grade.is_given or not (days or doubt or extra):
        return []
    if doubt:
        return [Line("Lateness", "It is not yet settled how late this was, if at all.", "")]
    if not days:
        return [Line("On time", extension, "")]
    lost = grade.author.maximum * (grade.score or 0) - (grade.points or 0)
    how = f"Each day begun costs {grade.percent_per_day:g}% of the maximum. {extension}"
    return [Line(f"{counted(days, 'day')} late", how.strip(), "−" * (lost > 0) + figure(lost))]


def figure(points: float) -> str:
    """Points to two decimals, with no zeros at the end."""
    return f"{points:.2f}".rstrip("0").removesuffix(".")
