"""What the grading flags do to a run: before its games, and with its results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from dropfour_client.display.events import FORMAT_NAMES
from dropfour_client.display.words import one_line
from dropfour_client.formats.class_list import read_class_list
from dropfour_client.formats.grade_column import DEFAULT_POINTS, find_grade_column
from dropfour_client.tournament import outputs
from dropfour_client.tournament.grading import aliases, gradescope
from dropfour_client.tournament.grading.owners import with_members
from dropfour_client.tournament.grading.roster_grades import RosterGrades
from dropfour_client.tournament.intake.found import Found, in_order, noting_copies
from dropfour_client.tournament.model import PlayedGame, TournamentError
from dropfour_client.tournament.standings import Row, TournamentResults
from dropfour_protocol.files import replacing
from dropfour_protocol.messages import Format

_PLAIN_HEADINGS = ("name", "id", "email", "grade", "entrant", "status", "note")


@dataclass(frozen=True, kw_only=True)
class GradingOptions:
    """The fields are the command's options."""

    roster: Path | None = None
    grade_column: str | None = None
    points: float | None = None
    groups: Path | None = None
    starter: tuple[Path, ...] = ()
    aliases: str | None = None
    gradescope: Path | None = None

    @property
    def is_graded(self) -> bool:
        return bool(self.roster or self.gradescope)

    def require_gradable(self, format: Format) -> None:
        """A grade is a share of the points, which compares only among those who met the same."""
        flags = {"--roster": self.roster, "--points": self.points, "--groups": self.groups}
        given = [flag for flag, value in flags.items() if value]
        if given and format != "round-robin":
            raise TournamentError(
                f"{given[0]} is for grades, and a {FORMAT_NAMES[format]} gives none: its entrants "
                "meet different opponents; grade a round robin or a --gauntlet"
            )


class Grader:
    """Making one reads the teacher's files, and refuses what could not be graded afterwards."""

    def __init__(self, found: Sequence[Found], options: GradingOptions, folder: Path) -> None:
        self._options, self._folder = options, folder
        self._roster = None
        if options.groups:
            found = with_members(found, read_class_list(options.groups))
        if options.roster:
            if options.roster.resolve() == (folder / outputs.GRADES).resolve():
                raise TournamentError(f"{options.roster} would be replaced; give a copy of it")
            roster = read_class_list(options.roster)
            column = find_grade_column(roster, options.grade_column, options.points)
            self._roster = RosterGrades(found, column)
            found = self._roster.found
        self.found = noting_copies(in_order(found))
        self.entries = tuple(one.entry for one in self.found)
        self._aliases: dict[str, str] = {}
        if options.aliases and options.aliases != aliases.RANDOM:
            self._aliases = aliases.read_aliases(Path(options.aliases), self.found)

    @property
    def is_graded(self) -> bool:
        """Whether the run writes a grade anywhere, if its format gives any."""
        options = self._options
        asked = options.roster or options.gradescope or options.points or options.groups
        return bool(asked) or any(one.platform for one in self.found)

    def preview(self) -> Iterator[str]:
        """Who was found and which file plays, and then what became of the teacher's lists."""
        for one in self.found:
            entry = one.entry
            facts = [one.plays or f"broken: {entry.problem}", entry.remark, *one.notes]
            yield f"  {entry.name}: {one_line('; '.join(filter(None, facts)))}"
        yield from self.roster_remarks("Handed in nothing")
        unnamed = [
            o.entry.name for o in self.found if o.people and o.entry.name not in self._aliases
        ]
        if self._aliases and unnamed:
            yield f"Not in {self._options.aliases}, and given a random alias: {'; '.join(unnamed)}"

    def roster_remarks(self, absence: str) -> Iterator[str]:
        return map(one_line, self._roster.remarks(absence) if self._roster else ())

    def publish(
        self, results: TournamentResults, games: Iterable[PlayedGame], title: str
    ) -> TournamentResults:
        """Write every result, and return the standings with the notes that are for the teacher."""
        notes = {one.entry.name: one.notes for one in self.found}
        if self._options.aliases:
            names = aliases.completed(self._aliases, results.plan.entries, self._folder)
            shown, games = aliases.disguised(results, results.counted(games), names)
            outputs.write_for_class(shown, games, self._folder, "Tournament")
            for name in (name for name, alias in names.items() if alias != name):
                notes[name] += (f"shown as {names[name]}",)
        else:
            outputs.write_for_class(results, games, self._folder, title)
        results = replace(results, rows=[_noted(row, notes[row.name]) for row in results.rows])
        outputs.write_gradebook(results, self._folder)
        self._write_grades(results)
        return results

    def _write_grades(self, results: TournamentResults) -> None:
        options, path = self._options, self._folder / outputs.GRADES
        points = options.points or DEFAULT_POINTS
        scores = {name: record.score for name, record in results.table.records.items()}
        rows = {row.name: row for row in results.rows}
        path.unlink(missing_ok=True)
        if options.is_graded:
            self._require_working_opponents(rows)
        if options.gradescope:
            (row,) = (rows[one.entry.name] for one in self.found if one.people)
            gradescope.write_results(options.gradescope, results, row, points, self._folder)
        elif not results.games or results.plan.settings.format != "round-robin":
            return
        elif self._roster:
            with replacing(path) as file:
                file.write(self._roster.filled(scores))
        elif options.points or options.groups or any(one.platform for one in self.found):
            outputs.write_csv(path, [_PLAIN_HEADINGS, *self._plain_grades(rows, scores, points)])

    def _require_working_opponents(self, rows: dict[str, Row]) -> None:
        """Their faults are the teacher's, and must change nobody's grade."""
        for entry in (entry for entry in self.entries if entry.in_gauntlet):
            if (row := rows[entry.name]).status in ("broken", "retired"):
                raise TournamentError(
                    f"no grades were written, since the opponent {row.name} is {row.status} "
                    f"({row.note}); mend it, and add --update"
                )

    def _plain_grades(
        self, rows: dict[str, Row], scores: dict[str, float], points: float
    ) -> Iterator[Iterable[object]]:
        for one in self.found:
            row = rows[one.entry.name]
            for person in one.people:
                ids = (value for kind, value in person.ids.items() if kind != "email")
                who = map(one_line, [person.name, next(ids, ""), person.ids.get("email", "")])
                yield [*who, f"{points * scores[row.name]:.2f}", row.name, row.status, row.note]


def _noted(row: Row, notes: Sequence[str]) -> Row:
    return msgspec.structs.replace(row, note="; ".join(filter(None, [row.note, *notes])))
