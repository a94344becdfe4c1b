"""The one answer, for every command, to which bot a file, a folder or an archive holds."""

import atexit
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from tempfile import mkdtemp

from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import Spec, parse_options, parse_spec
from dropfour_bots.submissions import kinds
from dropfour_bots.submissions.archives import is_archive, opened
from dropfour_bots.submissions.bundles import pack, portable, unpack
from dropfour_bots.submissions.dependencies import imported_words, imports, needs
from dropfour_bots.submissions.items import (
    File,
    Folder,
    Item,
    Unusable,
    files_in,
    folder_of,
    locate,
    on_disk,
)
from dropfour_bots.submissions.source import outline, text_of
from dropfour_protocol.errors import listed

USUAL_NAMES = ("submission", "bot", "my_bot", "agent", "main", "run")
DEEPEST_ARCHIVE = 3

_PATH_AND_OPTIONS = re.compile(r"(.+?)(?::(\s*\w+\s*=.*))?", re.DOTALL)
_CURES = {
    (".ipynb",): "is a notebook; export its code as a .py file",
    (".rar", ".7z", ".tar", ".gz", ".tgz"): "is an archive, but not a zip; unpack it",
    (".c", ".cpp", ".java", ".js", ".rs", ".go"): "is not Python; add a #! script called run",
}


@dataclass(frozen=True)
class Contents:
    """`spec` runs the bot from a folder that holds `files`."""

    spec: Spec
    files: dict[str, File]
    remark: str = ""


def inspect_spec(text: str) -> Spec:
    """A Python file plays where it is. Anything else plays from a copy, as in a tournament."""
    match = _PATH_AND_OPTIONS.fullmatch(text)
    if match and match[1].lower() not in BUILT_IN and os.path.exists(match[1]):  # noqa: PTH110
        item = on_disk(Path(match[1]))
        if isinstance(item, Folder) or is_archive(item):
            return _copied(one_entry(item), match[1], match[2] or "")
        if _runs(item):
            return _copied(loose_file(*locate(Path(match[1]))), match[1], match[2] or "")
    spec = parse_spec(text)
    if spec.kind != "python":
        return spec
    return replace(spec, kind=kinds.python_kind(*locate(spec.file)))


def loose_file(root: Folder, path: PurePath) -> Contents:
    """A file, with what it needs from around it."""
    top, files = needs(root, path)
    return Contents(_spec_for(root, path, top), files)


def one_entry(item: Item, main: str | None = None) -> Contents:
    """A folder or an archive, all of which belongs to one bot. `main` is the value of --main."""
    files = files_in(opened(item).items)
    for depth in range(1, DEEPEST_ARCHIVE + 1):
        archives = [file for file in files.values() if is_archive(file)]
        if not archives or any(file.suffix == ".py" for file in files.values()):
            break
        if depth == DEEPEST_ARCHIVE:
            raise Unusable(f"its zips are nested deeper than the limit of {DEEPEST_ARCHIVE}")
        files = files_in(Folder(file.name, partial(_unpacked, file)) for file in archives)
    chosen, remark = _choose_main(files, main)
    # Under its own name, by which a package may import itself.
    files = {f"{item.stem or 'bot'}/{name}": file for name, file in files.items()}
    root, path = folder_of("", files), PurePath(item.stem or "bot", chosen)
    # The bot works where its author ran it: in the innermost folder that holds everything.
    folders = [imports(root, path).top, *(PurePath(name).parent for name in files)]
    top = PurePath(os.path.commonpath(folders))
    inner = {PurePath(name).relative_to(top).as_posix(): file for name, file in files.items()}
    return Contents(_spec_for(root, path, top), inner, remark)


def _copied(contents: Contents, written: str, options: str) -> Spec:
    folder = Path(mkdtemp(prefix="dropfour-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    unpack(pack(contents.files), folder)
    return replace(contents.spec, options=parse_options(options), folder=folder, written=written)


def _unpacked(file: File) -> list[Item]:
    return opened(file).items


def _spec_for(root: Folder, path: PurePath, top: PurePath) -> Spec:
    file, target = root.find(path), portable(path.relative_to(top).as_posix())
    assert isinstance(file, File)
    if file.suffix == ".py":
        return Spec(kinds.python_kind(root, path), target)
    if not _runs(file):
        raise Unusable(_why_no_bot([file]))
    return Spec("exec", shlex.quote(f"./{target}"))


def _choose_main(files: Mapping[str, File], wanted: str | None) -> tuple[str, str]:
    """The path of the bot among one student's files, and a remark if there was a choice."""
    named = [path for path, file in files.items() if file.name.lower() == (wanted or "").lower()]
    paths = named or _candidates(files)
    if not paths:
        raise Unusable(_why_no_bot(list(files.values())))
    best = min(map(_preference, paths))
    chosen, *rivals = [path for path in paths if _preference(path) == best]
    if rivals:
        raise Unusable(
            f"several files may be the bot ({listed([chosen, *rivals])}); "
            "call one submission.py, or name it with --main"
        )
    others = [path for path in paths if path != chosen]
    return chosen, f"{chosen} plays, and not {listed(others)}" if others else ""


def _candidates(files: Mapping[str, File]) -> list[str]:
    python = [path for path, file in files.items() if file.suffix == ".py"]
    python = [path for path in python if not re.search(r"(^|/)tests?[_./]", path)] or python
    found = (
        [path for path in python if kinds.defines_bot(files[path])]
        or [path for path, file in files.items() if _is_usual(path) and _runs(file)]
        or [path for path in python if kinds.resembles_kaggle(outline(files[path]))]
        or python
        or [path for path, file in files.items() if _runs(file)]
    )
    # A bot that another one imports is a part of it, or its sparring partner if usually named.
    imported = {name for path in found for name in imported_words(text_of(files[path]))}
    imported.discard("__init__")
    tops = [path for path in found if _is_usual(path) or PurePath(path).stem not in imported]
    return tops or found


def _runs(file: File) -> bool:
    return file.suffix != ".py" and kinds.is_program(file.read(4))


def _is_usual(path: str) -> bool:
    return PurePath(path).stem.lower() in USUAL_NAMES


def _preference(path: str) -> tuple[int, int]:
    stem = PurePath(path).stem.lower()
    return path.count("/"), USUAL_NAMES.index(stem) if _is_usual(path) else len(USUAL_NAMES)


def _why_no_bot(files: list[File]) -> str:
    for suffixes, cure in _CURES.items():
        if file := next((file for file in files if file.suffix in suffixes), None):
            return f"{file.name} {cure}"
    if not files:
        return "it is empty"
    return f"it holds no bot, only {listed([file.name for file in files])}; a bot is a .py file"
