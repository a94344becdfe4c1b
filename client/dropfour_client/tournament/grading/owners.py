"""Whose each entry is: its students on a class list, and their groups."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dropfour_bots.submissions.submission import Person
from dropfour_client.formats.class_list import ClassList, Student
from dropfour_client.tournament.grading.matching import Matcher, is_alike, is_named_after
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.intake.platforms.download import LATE
from dropfour_client.tournament.model import TournamentError


@dataclass(frozen=True, eq=False)
class Author:
    """Someone to be graded out of `maximum`, with any `work` and their row of any roster."""

    name: str
    ids: tuple[str, ...]
    work: Found | None
    maximum: float
    student: Student | None = None


@dataclass(frozen=True)
class Owners:
    """`found` has one copy of each group's work, and `entry_of` names each student's."""

    roster: ClassList
    matcher: Matcher
    found: list[Found]
    entry_of: dict[Student, str]
    unmatched: list[tuple[Found, Person]]
    unknown_groups: list[Found]

    def is_in_doubt(self, student: Student) -> bool:
        """Whether one who has no entry may yet have a part in another."""
        from_platform = any(one.platform for one in self.found)
        partners = {name for other, name in self.entry_of.items() if other.group == student.group}
        # Moodle names a group's work after the group, so there a member's name means a member's.
        if student.group and len(partners) == 1 and self.roster.layout != "moodle":
            return True
        return bool(self.unknown_groups) or any(
            self.matcher.may_be(person, student)
            for one, person in self.unmatched
            if one.platform or not from_platform
        )


def find_owners(found: Sequence[Found], roster: ClassList, *, has_groups: bool = False) -> Owners:
    """`has_groups` says that the list's groups hand in together, under whatever name."""
    matcher = Matcher(roster, (person for one in found for person in one.people))
    students: dict[str, list[Student]] = {one.entry.name: [] for one in found}
    unmatched, unknown_groups = [], []
    for one in found:
        for person in one.people:
            matches = matcher.find(person)
            students[one.entry.name] += matches
            if not matches:
                unmatched.append((one, person))
            # Canvas puts a group's name beside the id of one member.
            elif "canvas" in person.ids and not (
                matches[0].group or is_alike(person.name, matches[0].name)
            ):
                unknown_groups.append(one)
    if all(not own for own in students.values()):
        raise TournamentError(_why_nobody(found, roster))
    _share_within_groups(found, roster, students, has_groups)
    entry_of: dict[Student, str] = {}
    for name, own in students.items():
        for student in own:
            if entry_of.setdefault(student, name) != name:
                raise TournamentError(
                    f"{student.label}, on line {student.row.line} of {roster.sheet.path}, has two "
                    f"submissions, {entry_of[student]} and {name}; remove one"
                )
    kept = [one for one in found if one.entry.name in students]
    return Owners(roster, matcher, kept, entry_of, unmatched, unknown_groups)


def with_members(found: Sequence[Found], groups: ClassList) -> list[Found]:
    """Each entry as handed in by its whole group, with every id that `groups` knows them by."""
    owners = find_owners(found, groups, has_groups=True)
    kinds = {column: kind for kind, column in owners.matcher.columns.items() if kind != "file"}
    headings = groups.sheet.table.names
    members = defaultdict(list)
    for student, name in owners.entry_of.items():
        ids = {kinds.get(n, f"listed {headings[n]}"): value for n, value in student.ids.items()}
        members[name].append(Person(student.name, ids))
    for one, person in owners.unmatched:
        members[one.entry.name].append(person)
    return [replace(one, people=tuple(members[one.entry.name])) for one in owners.found]


def _share_within_groups(
    found: Sequence[Found], roster: ClassList, students: dict[str, list[Student]], has_groups: bool
) -> None:
    """Give a group's entry to all its members, and drop the copies that others handed in."""
    work: dict[str, dict[str, Found]] = defaultdict(dict)
    for one in found:
        for student in students[one.entry.name]:
            is_shared = has_groups or any(is_named_after(p, student.group) for p in one.people)
            if student.group and is_shared:
                work[student.group][one.entry.name] = one
    for group, entries in work.items():
        if len({one.entry.digest for one in entries.values()} - {""}) > 1:
            raise TournamentError(
                f"in {roster.sheet.path}, the group {group} has different submissions, "
                f"{' and '.join(entries)}; remove all but one"
            )
        names = sorted(entries.keys() & students.keys(), key=lambda n: _preference(entries[n]))
        for copy in names[1:]:
            students[names[0]] += students.pop(copy)
        for name in names[:1]:
            students[name] += [student for student in roster.students if student.group == group]


def _preference(copy: Found) -> tuple[bool, bool, str, str]:
    """Of a group's copies, the first that was handed in counts."""
    return not copy.entry.digest, LATE in copy.notes, str(copy.time), copy.entry.name


def _why_nobody(found: Sequence[Found], roster: ClassList) -> str:
    people = [person for one in found for person in one.people]
    if people and not any(person.name for person in people):
        return (
            f"the submissions are anonymous, and none matches a row of {roster.sheet.path}; "
            "turn anonymous marking off, and download them again"
        )
    example = f", such as {people[0].name}," if people else ""
    return (
        f"no submission{example} matches a row of {roster.sheet.path} by id or by name; "
        "check that both are from the same course and assignment"
    )
