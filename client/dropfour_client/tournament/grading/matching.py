"""Finding the people who handed something in among the rows of a class list."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from dropfour_bots.submissions.submission import Person
from dropfour_client.formats.class_list import ClassList, Student
from dropfour_client.tournament.model import TournamentError
from dropfour_protocol.errors import listed

_OWN_NUMBERS = ("canvas", "moodle")
_SHORTEST_WORD = 2


class Matcher:
    """By id, and by name only where the two sides have no kind of id in common.

    Each kind of id is looked up in one column, the one that knows the most of `people`, so that
    one student's number is never taken for another's number of another kind.
    """

    def __init__(self, roster: ClassList, people: Iterable[Person]) -> None:
        self._roster = roster
        self._by_id: dict[int, dict[str, list[Student]]] = defaultdict(lambda: defaultdict(list))
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        self._by_group: dict[str, list[Student]] = defaultdict(list)
        for student in roster.students:
            for column, value in student.ids.items():
                self._by_id[column][id_key(value)].append(student)
            for key in name_keys(student.name):
                self._by_name[key].append(student)
            if key := name_key(student.group):
                self._by_group[key].append(student)
        self.columns = self._pair_columns(people)

    def find(self, person: Person) -> list[Student]:
        """One student, all who share a repository or a group's name, or nobody."""
        namesakes = self._by_name.get(name_key(person.name), [])
        by_id = self._with_ids_of(person)
        # On Moodle, a group's number may equal a student's.
        may_be_group = not by_id or ("moodle" in person.ids and by_id[0] not in namesakes)
        if may_be_group and (members := self._by_group.get(name_key(person.name))):
            return members
        if by_id:
            return self._checked(person, by_id, namesakes)
        possible = [student for student in namesakes if self.may_be(person, student)]
        if len(possible) > 1:
            raise self._ambiguous(person, possible, "add a column with their ids")
        return possible

    def may_be(self, person: Person, student: Student) -> bool:
        """Whether no id tells them apart. What a student typed as a file's name proves nothing."""
        kinds = person.ids.keys() & self.columns.keys() - {"file"}
        return not any(self.columns[kind] in student.ids for kind in kinds)

    def _pair_columns(self, people: Iterable[Person]) -> dict[str, int]:
        hits: dict[str, Counter[int]] = defaultdict(Counter)
        for kind, value in (pair for person in people for pair in person.ids.items()):
            for column in sorted(self._by_id):
                if self._may_hold(column, kind) and id_key(value) in self._by_id[column]:
                    hits[kind][column] += 1
        columns = {kind: min(n, key=lambda c: (-n[c], c)) for kind, n in hits.items()}
        own_id = self._roster.own_id
        return columns if own_id is None else columns | {self._roster.layout: own_id}

    def _may_hold(self, column: int, kind: str) -> bool:
        if kind == "file" or self._roster.layout == "plain":
            return True
        return kind not in _OWN_NUMBERS and column != self._roster.own_id

    def _with_ids_of(self, person: Person) -> list[Student]:
        found = {
            kind: students
            for kind, value in person.ids.items()
            if kind in self.columns
            and (students := self._by_id[self.columns[kind]].get(id_key(value)))
        }
        if "repository" in found:
            return found["repository"]
        everyone = list(dict.fromkeys(s for students in found.values() for s in students))
        agreed = [s for s in everyone if all(s in students for students in found.values())]
        if everyone and len(agreed) != 1:
            raise self._ambiguous(person, everyone, "correct the ids")
        return agreed

    def _checked(
        self, person: Person, found: list[Student], namesakes: list[Student]
    ) -> list[Student]:
        student = found[0]
        if len(found) > 1 or student in namesakes:
            return found
        if namesakes and student.name:
            raise self._ambiguous(person, [student, *namesakes], "check that it is this class's")
        if "moodle" in person.ids and not is_alike(person.name, student.name):
            raise TournamentError(
                f"{person.name} handed in as number {person.ids['moodle']}, which is "
                f"{student.label} in {self._roster.sheet.path}; use this assignment's own "
                "worksheet, and head its column of groups Group"
            )
        return found

    def _ambiguous(self, person: Person, students: list[Student], cure: str) -> TournamentError:
        rows = listed([f"{student.label} (line {student.row.line})" for student in students])
        who = " ".join(dict.fromkeys(filter(None, [person.name, *person.ids.values()])))
        return TournamentError(f"{who} may be any of {rows} in {self._roster.sheet.path}; {cure}")


def is_alike(name: str, other: str) -> bool:
    """Whether they have a word in common, or one is unknown. Canvas runs the words together."""
    if not (_words(name) and _words(other)) or name_key(name) in name_keys(other):
        return True
    words = [word for word in _words(other) if len(word) >= _SHORTEST_WORD]
    key = name_key(name)
    return any(word in _words(name) or key.startswith(word) or key.endswith(word) for word in words)


def is_named_after(person: Person, group: str) -> bool:
    """Older Moodles give each member a copy, under both names."""
    return name_key(person.name) == name_key(group) or person.name.startswith(f"{group}-")


def id_key(value: str) -> str:
    """A spreadsheet drops a number's first zeros, pandas adds a last one, and Brightspace a #."""
    value = unicodedata.normalize("NFC", value).strip().lstrip("'#").casefold()
    return match[1] if (match := re.fullmatch(r"0*(\d+)(?:\.0)?", value)) else value


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def name_key(name: str) -> str:
    return "".join(_words(name))


def name_keys(name: str) -> set[str]:
    """With the family name first or last, wherever it starts."""
    words = _words(name)
    return {"".join(words[n:] + words[:n]) for n in range(len(words))}
