"""The course file: options and a rubric, in TOML. docs/reference/course.md describes it."""

import difflib
import math
import os
import re
import shlex
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from dropfour_bots.built_in import built_in_options
from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import Spec, UnknownBot, parse_options, parse_spec, split_command
from dropfour_client.display.words import one_line
from dropfour_client.tournament.model import BUILT_IN_POSITIONS, MOST_GAMES_A_PAIRING, Part
from dropfour_protocol import DropfourError
from dropfour_protocol.files import read_text

_PART = "part"
_KINDS = ("opponent", "positions", "round_robin")
_PART_KEYS = ("name", "weight", *_KINDS, "pass_at", "full_at", "games")
_LONGEST_SHOWN = 40


class CourseFileError(DropfourError):
    """A mistake in the course file, with its line and its key."""


class CourseFile:
    """A course file that has been read. Any key but `keys`, or a mistake in a part, is refused.

    `options` has the other values as they are written. No file that they name has to exist yet,
    since a student has only some of them.
    """

    def __init__(self, path: Path, keys: Collection[str]) -> None:
        self.path = path
        self._keys = keys
        self._text = read_text(path, limit_mb=1)
        self.options = self._parsed()
        for key in self.options:
            with self.blaming(key):
                _require_known(key, [*keys, _PART])
        self.parts = self._parts(self.options.pop(_PART, []))

    @contextmanager
    def blaming(self, key: str, part: int | None = None) -> Iterator[None]:
        """Say of an error in this block that it is this key's, and where the key is."""
        try:
            yield
        except CourseFileError:
            raise
        except DropfourError as error:
            place = f"{self.path}, line {self._line(key, part)}"
            raise CourseFileError(f"{place}: {one_line(key)[:_LONGEST_SHOWN]}: {error}") from None

    def file(self, text: str) -> str:
        """A path in the course file, as seen from the current folder."""
        if not text.strip() or not text.isprintable():
            raise DropfourError("write a file's name here, with / between folders")
        return str(self.path.parent / os.path.expanduser(text))

    def spec(self, text: str) -> str:
        """A SPEC in the course file, as seen from the current folder."""
        name, colon, options = text.strip().partition(":")
        if name.lower() not in (*BUILT_IN, "exec", "kaggle") and self._is_path(name):
            return self.file(name) + colon + str(Spec("python", options=self._options(options)))
        spec = parse_spec(text)
        if spec.kind == "exec":
            words = split_command(spec.target)
            return f"exec:{shlex.join(self.file(w) if self._is_here(w) else w for w in words)}"
        if spec.is_built_in and spec.options:
            built_in_options(spec)  # It refuses a misspelt one.
        moved = self._options(str(Spec("python", options=spec.options)))
        if (state := spec.state) and state.option in moved:
            moved[state.option] = self.file(spec.options[state.option])
        return str(replace(spec, target=spec.target and self.file(spec.target), options=moved))

    def lacks(self, part: Part) -> str:
        """The file that this part needs and that is not here, if there is one."""
        return next((path for path in files_of(part) if not os.path.exists(path)), "")  # noqa: PTH110

    def require_files(self) -> None:
        for number, part in enumerate(self.parts):
            with self.blaming("opponent" if part.opponent else "positions", number):
                if path := self.lacks(part):
                    raise DropfourError(f"there is no {path}; paths start from this file's folder")

    @property
    def secrets(self) -> list[Path]:
        """The files that no student's code may read."""
        paths = [self.path, *(Path(path) for part in self.parts for path in files_of(part))]
        return list(filter(os.path.exists, paths))

    def _is_here(self, word: str) -> bool:
        """Whether a word of a command names one of the course's files, and no installed one."""
        is_relative = bool(word) and not word.startswith("-") and not Path(word).is_absolute()
        return is_relative and ("/" in word or os.path.exists(self.file(word)))  # noqa: PTH110

    def _is_path(self, name: str) -> bool:
        return bool(re.search(r"[./\\]", name)) or os.path.exists(self.file(name))  # noqa: PTH110

    def _options(self, text: str) -> dict[str, str]:
        return {
            name: self.file(value) if os.path.isfile(self.file(value)) else value  # noqa: PTH113
            for name, value in parse_options(text).items()
        }

    def _parsed(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            lines = self._text.rstrip().split("\n")
            found = re.match(r"line (\d+)", place)
            number = min(int(found[1]), len(lines)) if found else len(lines)
            raise CourseFileError(
                f"{self.path}, line {number}: cannot read "
                f"`{one_line(lines[number - 1])[: 2 * _LONGEST_SHOWN]}` ({cause}); write each line "
                'once, as key = 5 or key = "text", with plain quotes and / between folders'
            ) from None

    def _line(self, key: str, part: int | None) -> int:
        """Where the key is set, or else where its part begins. `tomllib` keeps no lines."""
        table, found = -1, 1
        for number, line in enumerate(self._text.split("\n"), 1):
            words = re.match(r"""\s*(\[*)\s*["']?([^\s=\]"'.]*)""", line)
            assert words
            if words[1] == "[[" and words[2] == _PART:
                table += 1
                found = number if table == part else found
            is_there = table == part if part is not None else table < 0 or bool(words[1])
            if words[2] == key and is_there:
                return number
            found = number if words[2] == _PART and table < 0 else found
        return found

    def _parts(self, tables: object) -> tuple[Part, ...]:
        with self.blaming(_PART):
            if not isinstance(tables, list) or not all(isinstance(one, dict) for one in tables):
                raise DropfourError("begin each part with a line that says [[part]]")
        parts: list[Part] = []
        for number, table in enumerate(tables):
            part = self._part(table, number)
            with self.blaming("round_robin" if part.round_robin else "name", number):
                if part.round_robin and any(other.round_robin for other in parts):
                    raise DropfourError("only one part can be for the place in the class")
            with self.blaming("name", number):
                if any(other.name == part.name for other in parts):
                    raise DropfourError("an earlier part has the same name; give each its own")
            parts.append(part)
        with self.blaming("weight", 0):
            if parts and not any(part.weight for part in parts):
                raise DropfourError("every part's is 0; give one more")
        return tuple(parts)

    def _part(self, table: dict[str, Any], number: int) -> Part:
        values: dict[str, Any] = {}
        for key, value in table.items():
            with self.blaming(key, number):
                if key not in _PART_KEYS and key in self._keys:
                    raise DropfourError("it is for the whole course; move it above the parts")
                _require_known(key, _PART_KEYS)
                values[key] = self._value(key, value)
        kinds = [kind for kind in values if kind in _KINDS and values[kind]]
        with self.blaming(kinds[-1] if kinds else _PART, number):
            if len(kinds) != 1:
                raise DropfourError("give a part just one of opponent, positions and round_robin")
        for key in ("name", "weight"):
            with self.blaming(key, number):
                if key not in values:
                    raise DropfourError("this part has none; every part needs one")
        for key, is_wrong, why in (
            ("full_at", "pass_at" in values, "a part with pass_at is all or nothing; keep one"),
            ("full_at", "round_robin" in kinds, "a place in the class has no mark; leave it out"),
            ("pass_at", "round_robin" in kinds, "a place in the class has no mark; leave it out"),
            ("games", "positions" in kinds, "a part on positions plays none; leave it out"),
        ):
            with self.blaming(key, number):
                if key in values and is_wrong:
                    raise DropfourError(why)
        return Part(**values)

    def _value(self, key: str, value: Any) -> object:
        is_number = type(value) in (int, float) and abs(value) < 1e9 and math.isfinite(value)
        if key == "round_robin":
            require(isinstance(value, bool), value, "true or false, with no quotes")
        elif key == "weight":
            require(is_number and value >= 0, value, "a number from 0 up, such as 40")
        elif key == "games":
            is_even = type(value) is int and value in range(2, MOST_GAMES_A_PAIRING + 1, 2)
            require(is_even, value, f"an even number from 2 to {MOST_GAMES_A_PAIRING:,}")
        elif key in ("pass_at", "full_at"):
            require(is_number and 0 < value <= 1, value, "above 0 and at most 1, as 0.9 is for 90%")
        else:
            require(isinstance(value, str) and bool(value.strip()), value, "some text in quotes")
            if key == "name":
                return one_line(value)
            return self._opponent(value) if key == "opponent" else self._positions(value)
        return value

    def _opponent(self, text: str) -> str:
        try:
            return self.spec(text)
        except UnknownBot:  # It may be a folder that only the staff have.
            return self.file(text)

    def _positions(self, text: str) -> str:
        is_built_in = re.fullmatch("built[-_ ]?in", text.strip(), re.IGNORECASE)
        return BUILT_IN_POSITIONS if is_built_in else self.file(text)


def require(is_right: bool, value: object, kind: str) -> None:
    if not is_right:
        shown = str(value).lower() if isinstance(value, bool) else repr(value)
        raise DropfourError(f"it must be {kind}, not {shown[:_LONGEST_SHOWN]}")


def files_of(part: Part) -> list[str]:
    """The paths of its positions or its opponent, less any installed program."""
    if not part.opponent:
        return [part.positions] if part.positions not in ("", BUILT_IN_POSITIONS) else []
    if os.path.exists(part.opponent):  # noqa: PTH110
        return [part.opponent]
    try:
        spec = parse_spec(part.opponent)
    except DropfourError:
        return [re.sub(r":\w+=.*", "", part.opponent)]
    if spec.kind == "exec":
        words = split_command(spec.target)
        is_installed = Path(words[0]).stem.startswith("python")
        return [word for word in words[is_installed:] if re.match(r"[^-].*[/\\]", word)]
    state = spec.options.get(spec.state.option) if spec.state else None
    return list(filter(None, [spec.target, state]))


def _require_known(key: str, known: Collection[str]) -> None:
    if key not in known:
        near = difflib.get_close_matches(key.lower().replace("-", "_"), known, n=1)
        cure = f"did you mean {near[0]}?" if near else "`dropfour new --course` shows the keys"
        raise DropfourError(f"there is no such key; {cure}")
