"""What each argument holds: a class's folder or zip, one student's, or a SPEC."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.adapters.program import split_command
from dropfour_bots.adapters.sources import bot_file
from dropfour_bots.players.learner import default_memory_path
from dropfour_bots.spec import Spec, SpecError, parse_spec
from dropfour_client.lab.tournament.intake import recognising
from dropfour_client.lab.tournament.intake.items import (
    DEEPEST,
    File,
    Folder,
    Item,
    Unusable,
    files_in,
    is_zip,
    on_disk,
    opened,
)
from dropfour_client.lab.tournament.intake.parcels import portable
from dropfour_client.lab.tournament.model import TournamentError

DEEPEST_ZIP = 3

_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|makefile|requirements)(\.(?!py$)\w+)?|index\.html?|__init__\.py"
    r"|.*\.(csv|xlsx?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Contents:
    """`spec` runs the bot from a folder that holds `files`."""

    spec: Spec
    files: dict[str, File]
    remark: str = ""


@dataclass(frozen=True)
class Submission:
    """`names` go from short to long. `open` may raise Unusable, and `path` tells repeats."""

    names: tuple[str, ...]
    source: str
    open: Callable[[], Contents]
    path: str = ""


def find_submissions(
    argument: str, *, main: str | None, is_alone: bool, say: Callable[[str], None]
) -> list[Submission]:
    """`main` is the value of `--main`, and `is_alone` says that no other argument is a path."""
    if not os.path.exists(argument):  # noqa: PTH110
        return [_from_spec(argument)]
    path = Path(argument)
    item = on_disk(path)
    whole = _submission(item, argument, partial(_one_student, item, main))
    if isinstance(item, File) and not is_zip(item):
        whole = replace(whole, open=partial(_loose_file, item, _beside(path)))
        return [replace(whole, path=os.path.realpath(path))]
    try:
        found = list(_class_of(opened(item, in_place=True), str(path), main, say))
    except Unusable:
        if is_alone:
            raise
        return [whole]
    # Among several paths, as a shell's `class/*` gives, a folder with one bot is a student's.
    return found if is_alone or sum(map(_holds_bot, found)) > 1 else [whole]


def _class_of(
    folder: Folder, source: str, main: str | None, say: Callable[[str], None]
) -> Iterator[Submission]:
    for _ in range(DEEPEST):
        work = [item for item in folder.items if not _is_paperwork(item)]
        if len(work) != 1 or not (isinstance(work[0], Folder) or is_zip(work[0])):
            break
        folder, source = opened(work[0]), f"{source}/{work[0].name}"
    shared = _helpers(folder.items)
    for item in folder.items:
        where = f"{source}/{item.name}"
        if item.name in shared:
            say(f"{where} is no entrant: {shared[item.name]} uses it")
        elif _is_paperwork(item):
            say(f"{where} is no entrant, and is left out")
        elif isinstance(item, Folder) or is_zip(item):
            yield _submission(item, where, partial(_one_student, item, main))
        else:
            found = _submission(item, where, partial(_loose_file, item, folder.items))
            yield replace(found, path=os.path.realpath(where))


def _submission(item: Item, source: str, open: Callable[[], Contents]) -> Submission:
    short = item.name if isinstance(item, Folder) else PurePath(item.name).stem
    return Submission((short, item.name, source), source, open)


def _is_paperwork(item: Item) -> bool:
    return isinstance(item, File) and bool(_PAPERWORK.fullmatch(item.name))


def _holds_bot(submission: Submission) -> bool:
    with suppress(Unusable):
        contents = submission.open()
        files = contents.files.values()
        return contents.spec.kind != "python" or any(map(recognising.defines_bot, files))
    return False


def _helpers(items: list[Item]) -> dict[str, str]:
    """What is no bot itself and is used by a loose file, with the name of one such file."""
    users: dict[str, str] = {}
    for item in items:
        with suppress(Unusable):
            if isinstance(item, File) and item.suffix == ".py":
                for needed in recognising.with_needs(item, items)[1:]:
                    if needed.name not in users and not recognising.defines_bot(needed):
                        users[needed.name] = item.name
    return users


def _loose_file(file: File, beside: list[Item]) -> Contents:
    return Contents(_spec_for(file.name, file), files_in(recognising.with_needs(file, beside)))


def _one_student(item: Item, main: str | None) -> Contents:
    files = files_in(opened(item).items)
    for depth in range(1, DEEPEST_ZIP + 1):
        zips = [file for file in files.values() if is_zip(file)]
        if not zips or any(file.suffix == ".py" for file in files.values()):
            break
        if depth == DEEPEST_ZIP:
            raise Unusable(f"its zips are nested deeper than the limit of {DEEPEST_ZIP}")
        files = files_in(Folder(file.name, partial(_unzipped, file)) for file in zips)
    path, remark = recognising.choose_main(files, main)
    # The bot works where its author ran it: in the innermost folder that holds everything.
    wrapping = os.path.commonpath([str(PurePath(name).parent) for name in files]) + "/"
    inner = {name.removeprefix(wrapping): file for name, file in files.items()}
    return Contents(_spec_for(path.removeprefix(wrapping), files[path]), inner, remark)


def _unzipped(file: File) -> list[Item]:
    return opened(file).items


def _spec_for(path: str, file: File) -> Spec:
    kind, target = recognising.kind_of(file), portable(path)
    return Spec(kind, shlex.quote(f"./{target}") if kind == "exec" else target)


def _from_spec(text: str) -> Submission:
    try:
        spec = parse_spec(text)
    except SpecError as error:
        if ":" in text or "did you mean" in str(error):
            raise
        raise TournamentError(
            f"there is no folder, zip or built-in bot called {text!r}; check the name"
        ) from None
    is_file = spec.kind in ("python", "kaggle")
    if is_file and not os.path.isfile(bot_file(spec)):  # noqa: PTH113
        raise TournamentError(f"there is no file {spec.target}; check the name")
    options = str(Spec("python", options=spec.options))
    short = ":".join(filter(None, (spec.label, options)))
    path = os.path.realpath(bot_file(spec)) if is_file and not options else ""
    return Submission((short, str(spec)), text, partial(_spec_contents, spec), path)


def _spec_contents(spec: Spec) -> Contents:
    """The files that the SPEC names come along, and it is rewritten to name their copies."""
    files: dict[str, File] = {}

    def bring(word: str) -> str:
        path = Path(os.path.expanduser(word))  # noqa: PTH111
        if not word or not os.path.exists(path):  # noqa: PTH110
            return word
        item = on_disk(path)
        needs = recognising.with_needs(item, _beside(path)) if isinstance(item, File) else [item]
        files.update(files_in(needs))
        return f"./{portable(item.name)}"

    options = dict(spec.options)
    if spec.kind == "learner":
        options = {"memory": str(default_memory_path()), "learn": "off"} | options
    options = {
        name: bring(value) if os.path.isfile(os.path.expanduser(value)) else value  # noqa: PTH111, PTH113
        for name, value in options.items()
    }
    if spec.kind != "exec":
        return Contents(Spec(spec.kind, bring(spec.target).removeprefix("./"), options), files)
    program, *arguments = split_command(spec.target)
    # An interpreter is no part of the bot, and would not work away from its home.
    if "/" in program:
        is_installed = shutil.which(PurePath(program).name) or re.search(r"/python[\d.]*$", program)
        program = str(Path(program).absolute()) if is_installed else bring(program)
    return Contents(Spec("exec", shlex.join([program, *map(bring, arguments)])), files)


def _beside(path: Path) -> list[Item]:
    with suppress(Unusable):
        return opened(on_disk(path.parent)).items
    return []
