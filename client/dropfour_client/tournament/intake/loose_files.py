"""Sorts the loose files of a class's folder into bots and helpers, and says who may use which."""

from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import PurePath

from dropfour_bots.submissions.archives import is_loose
from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.dependencies import used_by
from dropfour_bots.submissions.inspector import Contents, loose_file
from dropfour_bots.submissions.items import Folder, Item, Unusable
from dropfour_bots.submissions.kinds import defines_bot, ends_with_agent, runs
from dropfour_bots.submissions.languages import starts_program
from dropfour_bots.submissions.source import is_python
from dropfour_bots.submissions.submission import readable_files


class LooseFiles:
    """Keeps each student from a rival's work, though all of it is in one folder.

    `helpers` are nobody's bot, and each has the name of one file that uses it.
    """

    def __init__(self, folder: Folder, course: Course) -> None:
        self._folder, self._course = folder, course
        self._is_entry: dict[str, bool] = {}
        self._users: dict[str, list[Item]] = defaultdict(list)
        code = [item for item in folder.readable() if is_python(item) or starts_program(item)]
        for item in code:
            with suppress(Unusable):
                for needed in used_by(item, folder, self._is_no_entry)[1:]:
                    self._users[needed.name].append(item)
        unused = {item.name for item in code} - self._users.keys()
        self.helpers = {
            name: users[0].name
            for name, users in self._users.items()
            if self._is_helper(folder.by_name[name], users, unused)
        }
        self._owners = {name: self._owner_of(name) for name in self.helpers}

    def open(self, item: Item) -> Contents:
        """A loose file, with the helpers that it uses and may have."""
        needed = used_by(item, self._folder, partial(self._may_use, item))
        return loose_file(Folder(self._folder.name, needed.copy), PurePath(item.name))

    def _may_use(self, user: Item, item: Item) -> bool:
        if item.name in self.helpers:
            return self._owners[item.name] in ("", user.stem)
        is_free = _is_named_after(item.name, user) or not self._may_be_a_bot(item)
        return is_free and self._is_no_entry(item)

    def _is_helper(self, item: Item, users: list[Item], unused: set[str]) -> bool:
        """One student's word is not enough to put what may be a rival's bot out of the class."""
        is_shared = sum(user.name in unused for user in users) >= min(2, len(unused))
        is_private = any(_is_named_after(item.name, user) for user in users)
        return is_shared or is_private or not self._may_be_a_bot(item)

    def _owner_of(self, helper: str) -> str:
        """`ann` for the ann_weights.npy that ann.py uses, and nobody for a shared helper."""
        entrants = (user for user in self._users[helper] if user.name not in self.helpers)
        stems = (user.stem for user in entrants if _is_named_after(helper, user))
        return max(stems, key=len, default="")

    def _is_no_entry(self, item: Item) -> bool:
        if item.name not in self._is_entry:
            self._is_entry[item.name] = is_an_entry(item)
        return not self._is_entry[item.name]

    def _may_be_a_bot(self, item: Item) -> bool:
        files = {item.name: item} if is_loose(item) else readable_files(item)
        with suppress(Unusable):
            return any(
                defines_bot(file)
                or ends_with_agent(file)
                or runs(file)
                or starts_program(file)
                or self._course.may_adapt(file)
                for file in files.values()
            )
        return False


def is_an_entry(item: Item) -> bool:
    """Whether it plainly holds a bot, whoever imports it or names it in quotes."""
    if is_loose(item):
        return defines_bot(item) or starts_program(item)
    # A helper package may have bots deep inside, to test with.
    if isinstance(item, Folder) and item.find(PurePath("__init__.py")):
        return defines_bot(item)
    files = readable_files(item).values()
    return any(
        defines_bot(file) or starts_program(file) or (file.name == "run" and runs(file))
        for file in files
    )


def _is_named_after(name: str, user: Item) -> bool:
    rest = name.lower().removeprefix(user.stem.lower())
    return len(rest) < len(name) and not rest[:1].isalnum()
