"""The one answer, for every command, to which bot a file, a folder or an archive holds."""

import atexit
import os
import re
import shlex
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import Spec, parse_options, parse_spec
from dropfour_bots.submissions import kinds, languages
from dropfour_bots.submissions.archives import is_archive, is_tar, opened
from dropfour_bots.submissions.bundles import pack, portable, unpack
from dropfour_bots.submissions.choosing import choose_main, plain_bots, why_no_bot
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
from dropfour_bots.submissions.recipes import recipe
from dropfour_bots.submissions.repeats import with_first_names
from dropfour_bots.submissions.source import is_python, outline, read_source, text_of
from dropfour_bots.submissions.starters import Starter
from dropfour_protocol.temporary import private_folder

DEEPEST_ARCHIVE = 3

_IN_TARBALL = re.compile(r"[^/]+\.(tar\.gz|tgz)/main\.py")
_PATH_AND_OPTIONS = re.compile(r"(.+?)(?::(\s*\w+\s*=.*))?", re.DOTALL)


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
        if kinds.runs(item) or _is_source(item):
            return _copied(loose_file(*locate(Path(match[1]))), match[1], match[2] or "")
    spec = parse_spec(text)
    if spec.kind != "python":
        return spec
    return replace(spec, kind=kinds.python_kind(*locate(spec.file)))


def loose_file(root: Folder, path: PurePath) -> Contents:
    """A file, with what it needs from around it."""
    top, files = needs(root, path)
    if path.name in files and _is_source(files[path.name]):
        return Contents(*recipe(files, path.name))
    return Contents(_spec_for(root, path, top), files)


def one_entry(item: Item, main: str | None = None, starter: Starter = frozenset()) -> Contents:
    """A folder or an archive, all of which belongs to one bot. `main` is the value of --main."""
    files = files_of(item)
    chosen, remark = choose_main(files, main, starter, _kaggles_main(item, files))
    if _is_source(files[chosen]):
        return Contents(*recipe(files, chosen), remark)
    files = with_first_names(files, chosen)
    # Under its own name, by which a package may import itself.
    files = {f"{item.stem or 'bot'}/{name}": file for name, file in files.items()}
    root, path = folder_of("", files), PurePath(item.stem or "bot", chosen)
    # The bot works where its author ran it: in the innermost folder that holds everything.
    folders = [imports(root, path).top, *(PurePath(name).parent for name in files)]
    top = PurePath(os.path.commonpath(folders))
    inner = {PurePath(name).relative_to(top).as_posix(): file for name, file in files.items()}
    return Contents(_spec_for(root, path, top), inner, remark)


def files_of(item: Item) -> dict[str, File]:
    """One student's files, from inside their archives if that is where the bot is."""
    files = files_in(opened(item).items)
    for depth in range(1, DEEPEST_ARCHIVE + 1):
        archives = [file for file in files.values() if is_archive(file)]
        if not archives or plain_bots(files):
            break
        folders = [Folder(file.name, partial(_items_of, file)) for file in archives]
        if any(file.suffix == ".py" for file in files.values()):
            with suppress(Unusable):
                return _joined(inner, files) if plain_bots(inner := files_in(folders)) else files
            break
        if depth == DEEPEST_ARCHIVE:
            raise Unusable(f"its zips are nested deeper than the limit of {DEEPEST_ARCHIVE}")
        files = _joined(files_in(folders), files)
    return files


def _joined(inner: dict[str, File], outer: Mapping[str, File]) -> dict[str, File]:
    """An archive's files, with what they use and lack from among those handed in beside it."""
    code = "\n".join(text_of(file) for file in inner.values() if is_python(file))
    modules, held = imported_words(code), {file.name for file in inner.values()}
    top = PurePath(os.path.commonpath([PurePath(path).parent for path in inner or [""]]))
    beside = {
        (top / file.name).as_posix(): file
        for file in outer.values()
        if file.name not in held and not is_archive(file)
        if f"{file.name}'" in code
        or f'{file.name}"' in code
        or file.name.removesuffix(".py") in modules
    }
    return inner | beside


def _kaggles_main(item: Item, files: Mapping[str, File]) -> str | None:
    """Kaggle plays a tarball's main.py, whatever else it holds."""
    mains = [
        file
        for path, file in files.items()
        if (path == "main.py" and is_tar(item)) or _IN_TARBALL.fullmatch(path)
    ]
    return "main.py" if any(kinds.resembles_kaggle(outline(file)) for file in mains) else None


def unpacked(contents: Contents) -> Spec:
    """The bot in a temporary folder, which lasts as long as this process."""
    held = ExitStack()
    atexit.register(held.close)
    unpack(pack(contents.files), folder := held.enter_context(private_folder()))
    return replace(contents.spec, folder=folder)


def _copied(contents: Contents, written: str, options: str) -> Spec:
    return replace(unpacked(contents).with_options(**parse_options(options)), written=written)


def _is_source(file: File) -> bool:
    """Whether it needs a compiler or a runtime. A script with a #! line names its own."""
    is_start = languages.starts_program(file) or file.suffix in languages.JAVASCRIPT
    return is_start and not kinds.runs(file)


def _items_of(file: File) -> list[Item]:
    return opened(file).items


def _spec_for(root: Folder, path: PurePath, top: PurePath) -> Spec:
    file, target = root.find(path), portable(path.relative_to(top).as_posix())
    assert isinstance(file, File)
    if file.suffix == ".ipynb":
        read_source(file)  # A damaged one is found before any game.
    if is_python(file):
        return Spec(kinds.python_kind(root, path), target)
    if not kinds.runs(file):
        raise Unusable(why_no_bot([file]))
    return Spec("exec", shlex.quote(f"./{target}"))
