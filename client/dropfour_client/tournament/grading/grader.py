"""A run's grades: whose each entry is before the games, and what it has earned after them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from dropfour_client.display.words import one_line
from dropfour_client.formats.class_list import read_class_list
from dropfour_client.tournament import outputs
from dropfour_client.tournament.grading import aliases, gradescope
from dropfour_client.tournament.grading.account import summary
from dropfour_client.tournament.grading.autograder import with_metadata
from dropfour_client.tournament.grading.doubts import after_play, before_play
from dropfour_client.tournament.grading.grade import Grade, remarks_on, unscored
from dropfour_client.tournament.grading.grade_column import DEFAULT_POINTS, find_grade_column
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.grading.owners import Author, with_members
from dropfour_client.tournament.grading.roster_grades import RosterGrades
from dropfour_client.tournament.grading.ungraded import Doubt, listing
from dropfour_client.tournament.intake.found import Found, in_order, noting_copies
from dropfour_client.tournament.model import PlayedGame, TournamentError
from dropfour_client.tournament.standings import Row, TournamentResults
from dropfour_protocol.files import replacing

_PLAIN_HEADINGS = ("name", "id", "email", "grade", "entrant", "status", "note")


class Grader:
    """Making one reads the teacher's files, and refuses what could not be graded afterwards.

    `absent` names the empty entries that stand for students with no submission, and `aliases`
    has those that the teacher chose, by entry.
    """

    def __init__(self, found: Sequence[Found], options: GradingOptions, folder: Path) -> None:
        self.options, self.folder = options, folder
        self._roster = None
        if options.groups:
            found = with_members(found, read_class_list(options.groups))
        if options.roster:
            if options.roster.resolve() == (folder / outputs.GRADES).resolve():
                raise TournamentError(f"{options.roster} would be replaced; give a copy of it")
            roster = read_class_list(options.roster)
            column = find_grade_column(roster, options.grade_column, options.points)
            self._roster = RosterGrades(found, column, options)
            found = self._roster.found
        self.found = noting_copies(in_order(found))
        self._unscored = [] if self._roster else self._without_roster()
        self.entries = tuple(one.entry for one in self.found)
        self.absent = frozenset(self._roster.absent if self._roster else ())
        self.aliases: dict[str, str] = {}
        if options.aliases and options.aliases not in (aliases.RANDOM, aliases.OFF):
            self.aliases = aliases.read_aliases(Path(options.aliases), self.found)

    @property
    def is_graded(self) -> bool:
        """Whether the run writes a grade anywhere, if its format gives any."""
        options = self.options
        asked = options.roster or options.gradescope or options.points or options.groups
        asked = asked or options.adjust or options.late_percent_per_day or options.has_rubric
        return bool(asked) or any(one.platform for one in self.found)

    def preview(self) -> Iterator[str]:
        """Who was found and which file plays, and then what became of the teacher's lists."""
        for one in self.found:
            entry = one.entry
            facts = [one.plays or f"broken: {entry.problem}", entry.remark, *one.notes]
            if entry.in_gauntlet:
                facts[0] = f"an opponent, {facts[0]}"
            if entry.name not in self.absent:
                yield f"  {entry.name}: {one_line('; '.join(filter(None, facts)))}"
        yield from self.roster_remarks()
        unnamed = [
            o.entry.name for o in self.found if o.people and o.entry.name not in self.aliases
        ]
        if self.aliases and unnamed:
            yield f"Not in {self.options.aliases}, and given a random alias: {'; '.join(unnamed)}"
        if self.is_graded and not self.options.gradescope:
            yield from remarks_on(self._grades({}, {}), self.options)
            yield from self._ungraded({}, before_play(self.found), "So far, these get no grade")

    def roster_remarks(self) -> list[str]:
        return self._roster.remarks() if self._roster else []

    def write_grades(self, results: TournamentResults, games: Iterable[PlayedGame]) -> list[Grade]:
        """Write the grades that are certain, and the list of those that are not.

        Returns everyone's, unless Gradescope shows it to its student.
        """
        for name in (outputs.GRADES, outputs.UNGRADED):
            (self.folder / name).unlink(missing_ok=True)
        if not self.is_graded or results.plan.settings.format != "round-robin":
            return []
        rows = {row.name: row for row in results.rows}
        self._require_working_opponents(rows, results.doubts)
        if self.options.gradescope:
            (grade,) = self._grades(results.scores, {})
            row = rows[grade.entry or ""]
            gradescope.write_results(self.options.gradescope, results, row, grade, self.folder)
            return []
        if not results.has_results:
            return []
        scores = results.scores
        doubts = after_play(results, games) | before_play(self.found)
        grades = self._grades(scores, doubts)
        if self._roster:
            with replacing(self.folder / outputs.GRADES, private=True) as file:
                file.write(self._roster.filled(scores, doubts, lambda one: summary(one, results)))
        else:
            outputs.write_csv(self.folder / outputs.GRADES, self._plain_grades(rows, grades))
        if lines := self._ungraded(scores, doubts, "These got no grade, and are yours to decide"):
            with replacing(self.folder / outputs.UNGRADED, private=True) as file:
                file.write("".join(f"{line}\n" for line in lines).encode())
        return grades

    def _without_roster(self) -> list[Grade]:
        """One for each person, in the entries' order. On Gradescope, a group has one for all."""
        options, maximum = self.options, self.options.points or DEFAULT_POINTS
        authors = [
            Author(person.name or one.entry.name, tuple(person.ids.values()), one, maximum)
            for one in self.found
            for person in one.people
        ]
        if options.gradescope:
            author, options = with_metadata(authors[0], options)
            authors = [author]
        return unscored(authors, options)

    def _grades(self, scores: Mapping[str, float], doubts: Mapping[str, Doubt]) -> list[Grade]:
        if self._roster:
            return self._roster.grades(scores, doubts)
        return [grade.scored(scores, doubts) for grade in self._unscored]

    def _ungraded(
        self, scores: Mapping[str, float], doubts: Mapping[str, Doubt], heading: str
    ) -> list[str]:
        if self._roster:
            left = self._roster.left(scores, doubts)
        else:
            grades = self._grades(scores, doubts)
            left = [(one.author.name, one.doubt) for one in grades if one.doubt]
        return [f"{heading}:", *listing(left)] if left else []

    def _require_working_opponents(
        self, rows: Mapping[str, Row], doubts: Mapping[str, str]
    ) -> None:
        """Their faults are the teacher's, and must change nobody's grade."""
        for entry in (entry for entry in self.entries if entry.in_gauntlet):
            if doubt := doubts.get(entry.name):
                raise TournamentError(
                    f"no grades were written, since the opponent {entry.name} lacks time. {doubt}"
                )
            if (row := rows[entry.name]).status in ("broken", "retired"):
                raise TournamentError(
                    f"no grades were written, since the opponent {row.name} is {row.status} "
                    f"({row.note}); mend it, and add --update"
                )

    def _plain_grades(
        self, rows: Mapping[str, Row], grades: Sequence[Grade]
    ) -> Iterator[Iterable[object]]:
        yield _PLAIN_HEADINGS
        people = ((person, rows[one.entry.name]) for one in self.found for person in one.people)
        for (person, row), grade in zip(people, grades, strict=True):
            ids = (value for kind, value in person.ids.items() if kind != "email")
            who = map(one_line, [person.name, next(ids, ""), person.ids.get("email", "")])
            cell = "" if grade.doubt or grade.points is None else f"{grade.points:.2f}"
            yield [*who, cell, row.name, row.status, row.note]
