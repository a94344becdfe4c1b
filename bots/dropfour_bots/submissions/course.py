"""A course's own files, laid into an entry: its adapter, and what students do not hand in."""

import ast
import importlib.util
import io
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path, PurePosixPath

from dropfour_bots.spec import Spec, split_command
from dropfour_bots.submissions.archives import is_archive, is_loose, opened
from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.choosing import files_named, is_set_aside, plain_bots, why_no_bot
from dropfour_bots.submissions.commands import with_commands
from dropfour_bots.submissions.copies import contents_of
from dropfour_bots.submissions.inspector import (
    Contents,
    files_of,
    inspect_spec,
    loose_file,
    unpacked,
)
from dropfour_bots.submissions.items import File, Folder, Unusable, files_in, locate, on_disk
from dropfour_bots.submissions.kinds import defines_bot, is_of_another_interface
from dropfour_bots.submissions.repeats import first_name, latest, with_first_names
from dropfour_bots.submissions.source import is_python, outline, read_source
from dropfour_bots.submissions.starters import is_starter, marks
from dropfour_bots.submissions.submission import Submission, one_submission
from dropfour_protocol import DropfourError
from dropfour_protocol.errors import listed

Files = Mapping[str, File]
Match = tuple[str, str]  # A file's path, and that of the module which it supplies.

_IMPORTS_BY_ITSELF = re.compile(r"\b(importlib|__import__|runpy)\b")


class CourseError(DropfourError):
    """The teacher's files are at fault, and no student's."""


@dataclass(frozen=True)
class Course:
    """A course's own interface: its adapter, its files and its commands.

    `included` are by their paths in an entry. `build` and `run` are commands for programs.
    """

    adapter: File | None = None
    included: Files = field(default_factory=dict)
    build: str = ""
    run: str = ""

    @classmethod
    def read(
        cls, adapter: Path | None, include: Sequence[Path], build: str = "", run: str = ""
    ) -> "Course":
        try:
            split_command(run)
            included = {name: file for path in include for name, file in _included(path).items()}
            return cls(_adapter(adapter) if adapter else None, included, build.strip(), run.strip())
        except Unusable as error:
            raise CourseError(f"the course's files cannot be used: {error}") from None

    def spec(self, text: str) -> Spec:
        """What a user names, in a copy that has the course's files."""
        item = on_disk(Path(text)) if os.path.exists(text) else None  # noqa: PTH110
        if item and (isinstance(item, Folder) or is_archive(item)):
            return replace(unpacked(self.lay_into(one_submission(item, text))), written=text)
        if item and (self.build or self.run) and not defines_bot(item):
            loose = one_submission(item, text, partial(loose_file, *locate(Path(text))))
            return replace(unpacked(self.lay_into(loose)), written=text)
        if (spec := inspect_spec(text)).is_built_in:
            return spec
        copy = unpacked(self.lay_into(Submission((), text, partial(contents_of, spec))))
        is_named = copy.adapted or spec.written
        return replace(copy, written=spec.written or spec.target) if is_named else copy

    def lay_into(self, submission: Submission) -> Contents:
        """Open it, with the course's files."""
        by_itself = cache(submission.open)
        if program := self._commanded(submission, by_itself):
            return replace(program, files={**self.included, **program.files})
        if not submission.whole and by_itself().spec.is_built_in:
            return by_itself()
        if not self.adapter:
            return replace(by_itself(), files={**self.included, **by_itself().files})
        files = files_of(submission.whole) if submission.whole else by_itself().files
        is_program = not submission.whole and by_itself().spec.kind == "exec"
        if is_program or not (contents := self._adapt(self.adapter, files, submission)):
            remarks = ["it plays without the adapter", by_itself().remark]
            contents = replace(by_itself(), remark="; ".join(filter(None, remarks)))
        return replace(contents, files={**self.included, **contents.files})

    def refuse_unused_adapter(self, problems: Sequence[str]) -> None:
        """For a class in which the adapter plays for nobody. `problems` are its entries'."""
        if self.adapter:
            cause = f" (for one, {problems[0]})" if problems else ""
            raise CourseError(
                f"the adapter {self.adapter.name} fits no entry{cause}, so nobody is graded; "
                "check its imports, and --include or install what students do not hand in"
            )

    def may_adapt(self, file: File) -> bool:
        """Whether it could be a student's bot, in the interface that the adapter describes."""
        return bool(self.adapter) and is_python(file) and not self._is_the_courses(file)

    def _commanded(self, one: Submission, by_itself: Callable[[], Contents]) -> Contents | None:
        """The entry as a program with the course's commands, if they are meant for it."""
        if not (self.build or self.run) or not (item := one.whole or one.loose):
            return None
        return with_commands(self.build, self.run, item, by_itself, is_adapted=bool(self.adapter))

    def _is_the_courses(self, file: File) -> bool:
        return is_python(file) and marks([file]) <= self._marks

    @cached_property
    def _marks(self) -> set[bytes]:
        return marks(filter(None, [self.adapter, *self.included.values()]))

    def _adapt(self, adapter: File, files: Files, submission: Submission) -> Contents | None:
        """None for a bot in its own right, such as the teacher's opponent."""
        starter, main = submission.starter, submission.main
        theirs = {path: file for path, file in files.items() if not self._is_the_courses(file)}
        own = [p for p, f in theirs.items() if is_python(f) and not is_starter(f, starter)]
        matches = self._matches(theirs)
        around = [*files.values(), *self.included.values()]
        bots = [] if matches else plain_bots(theirs)
        if not all(is_of_another_interface(files[path], around) for path in bots):
            return None
        if not any(path in own for path, _ in matches):
            named = [path for path in files_named(main, files) if path in own]
            matches = self._misnamed(files, latest(named or own), matches) or matches
        if matches:
            path, module = _best(files, matches, own)
        elif own and _IMPORTS_BY_ITSELF.search(read_source(adapter)):
            path = min(own, key=lambda path: path.count("/"))
            module = PurePosixPath(path).name
        elif any(map(is_python, files.values())):
            wanted = listed(self._lacking or self._modules or ["module"])
            raise Unusable(f"it has no {wanted} of its own, for the adapter to import")
        else:
            raise Unusable(why_no_bot(list(files.values())))
        is_named = f"/{path}".endswith(f"/{module}")
        root = path.removesuffix(module if is_named else PurePosixPath(path).name)
        # Files from around the student's folder come too, since their code may open them.
        laid = {p: file for p, file in files.items() if not p.startswith(root)}
        laid |= {p.removeprefix(root): file for p, file in files.items() if p.startswith(root)}
        if not is_named:
            laid[module] = _as_module(files[path])
        laid = with_first_names(laid, module)
        target = adapter.name
        while target.lower() in {name.lower() for name in (*laid, *self.included)}:
            target = f"course_{target}"
        spec = Spec("python", portable(target), adapted=files[path].name)
        remark = "" if is_named else f"{files[path].name} plays as {module}"
        if main and not (remark or files_named(main, {path: files[path]})):
            remark = f"the adapter imports {module}, so that plays and not {main}"
        return Contents(spec, {**laid, target: adapter}, remark)

    def _matches(self, files: Files) -> list[Match]:
        modules = [*self._modules, *(f"{name[:-3]}/__init__.py" for name in self._modules)]
        return [(p, m) for p in files for m in modules if f"/{p}".endswith(f"/{m}")]

    def _misnamed(self, files: Files, own: list[str], starters: list[Match]) -> list[Match]:
        """A file that differs only in case, suffix or folder; or else the only one that fits."""
        near = [
            (path, module)
            for path in own
            for module in self._modules
            if PurePosixPath(first_name(path)).stem.lower() == PurePosixPath(module).stem.lower()
        ]
        wanted = self._lacking or self._modules
        # Beside the starter's, a file takes its place only if it defines the same classes.
        classes = {name for path, _ in starters for name in outline(files[path]).bases}
        fitting = [path for path in own if classes <= outline(files[path]).bases.keys()]
        is_clear = len(fitting) == len(wanted) == 1 and bool(classes or not starters)
        return near or ([(fitting[0], wanted[0])] if is_clear else [])

    @cached_property
    def _modules(self) -> list[str]:
        """The paths of the modules that the adapter may want from an entry."""
        assert self.adapter
        names = []
        for node in ast.walk(ast.parse(read_source(self.adapter))):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.append(node.module)
        wanted = (name for name in names if not _is_installed(name.partition(".")[0]))
        return [f"{name.replace('.', '/')}.py" for name in dict.fromkeys(wanted)]

    @cached_property
    def _lacking(self) -> list[str]:
        supplied = {module.replace("/__init__", "") for _, module in self._matches(self.included)}
        return [module for module in self._modules if module not in supplied]


def _best(files: Files, matches: list[Match], own: list[str]) -> Match:
    """The student's own work comes before the starter's, then the current, then the least deep."""
    paths = [path for path, _ in matches]
    current = latest([path for path in paths if not is_set_aside(path)] or paths)

    def order(match: Match) -> tuple[bool, bool, int]:
        path, module = match
        return path not in own, path not in current, path.count("/") - module.count("/")

    best = min(matches, key=order)
    rivals = [match[0] for match in matches if match[1] == best[1] and order(match) == order(best)]
    if len({files[path].read() for path in rivals}) > 1:
        raise Unusable(f"several files may be {best[1]} ({listed(rivals)}); keep one")
    return best


def _is_installed(package: str) -> bool:
    with suppress(ImportError, ValueError):
        return package in sys.stdlib_module_names or bool(importlib.util.find_spec(package))
    return False


def _as_module(file: File) -> File:
    if file.suffix == ".py":
        return file
    code = read_source(file).encode()
    return File(f"{file.stem}.py", len(code), lambda: io.BytesIO(code))


def _adapter(path: Path) -> File:
    if not isinstance(file := on_disk(path), File) or file.suffix != ".py":
        raise CourseError(f"the adapter {path} is not a Python file")
    try:
        compile(read_source(file), file.name, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise CourseError(
            f"the adapter {path} has a syntax error: {error.msg} (line {error.lineno})"
        ) from None
    if not defines_bot(file):
        raise CourseError(f"the adapter {path} holds no bot; define choose(turn), or a Bot")
    return file


def _included(path: Path) -> dict[str, File]:
    """A file or a package keeps its name. Any other folder, or an archive, gives what it holds."""
    item = on_disk(path)
    is_package = isinstance(item, Folder) and (path / "__init__.py").exists()
    return files_in([item] if is_package or is_loose(item) else opened(item).items)
