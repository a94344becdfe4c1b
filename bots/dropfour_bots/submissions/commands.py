"""A course's own `build` and `run` commands, in place of the usual ones for a language."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from dropfour_bots.spec import Spec, split_command
from dropfour_bots.submissions import kinds
from dropfour_bots.submissions.archives import is_loose
from dropfour_bots.submissions.choosing import files_named
from dropfour_bots.submissions.inspector import Contents, files_of
from dropfour_bots.submissions.items import File, Item, Unusable
from dropfour_bots.submissions.languages import is_project_file
from dropfour_bots.submissions.recipes import BUILT_PROGRAM, as_project
from dropfour_bots.submissions.repeats import latest
from dropfour_bots.submissions.source import is_python, outline

_NO_CODE = (".pdf", ".md", ".txt", ".doc", ".docx", ".odt", ".html", ".png", ".jpg", ".rar", ".7z")


def with_commands(
    build: str, run: str, item: Item, by_itself: Callable[[], Contents], *, is_adapted: bool
) -> Contents | None:
    """A submission as a program that the course's commands build and run.

    None for a Python bot or a lone program, such as the teacher's opponent, which needs neither.
    A command that is not given stays the usual one. Under an adapter, all Python `is_adapted`.
    """
    files = {item.name: item} if is_loose(item) else files_of(item)
    named = [path for word in split_command(run) for path in latest(files_named(word, files))]
    if is_loose(item) and not named and all(map(kinds.runs, files.values())):
        return None
    try:
        usual = by_itself()
    except Unusable:
        if all(file.suffix in _NO_CODE for file in files.values()):
            raise
        usual = None
    if usual and usual.spec.kind == "exec":
        spec = Spec.program(run or usual.spec.target, build or usual.spec.build)
        return replace(usual, spec=spec)
    python = list(filter(is_python, files.values()))
    if python and not named and (is_adapted or any(map(_is_bot, python))):
        return None
    files = usual.files if usual and is_loose(item) else files
    starts = [path for path in named if path in files]
    starts = starts or [path for path, file in files.items() if is_project_file(file)]
    starts = starts or [path for path, file in files.items() if file.suffix not in _NO_CODE]
    start = min(starts, key=lambda path: len(PurePosixPath(path).parts))
    return Contents(Spec.program(run or BUILT_PROGRAM, build), as_project(files, start)[0])


def _is_bot(file: File) -> bool:
    return kinds.defines_bot(file) or kinds.resembles_kaggle(outline(file))
