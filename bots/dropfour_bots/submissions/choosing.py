"""Which of one student's files is the bot."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from dropfour_bots.isolation.programs import LAUNCHER, is_program_anywhere
from dropfour_bots.submissions import kinds, languages
from dropfour_bots.submissions.dependencies import imported_words
from dropfour_bots.submissions.items import File, Unusable, shared_start
from dropfour_bots.submissions.repeats import first_name, latest
from dropfour_bots.submissions.source import is_python, outline, text_of
from dropfour_bots.submissions.starters import Starter, is_starter
from dropfour_protocol.errors import listed

USUAL_NAMES = ("submission", "bot", "my_bot", "agent", "main", "run")

Files = Mapping[str, File]

_TEST = re.compile(r"(^|/)tests?[_./]")
# "Copy of" is how Colab and Drive name a student's own copy of what the course shared.
_SET_ASIDE = re.compile(r"(?<![a-z])(old|backups?|bak|copy(?! of )|draft)(?![a-z])", re.IGNORECASE)
_A_BOT_IS = "a bot is a .py file, a program, or its source"
_CURES = {
    (".rar", ".7z", ".gz"): "is an archive, but not a zip; unpack it",
    (*languages.C_FAMILY, ".java", ".rs"): "has no main function, and nor has any other file",
    (".jar",): "names no Main-Class; make it with `jar cfe`, or hand in the source",
    (".class",): "is compiled Java; hand in the source, or a runnable jar",
    (".go", ".cs", ".kt", ".hs", ".ts", ".rb", ".scala", ".swift"): (
        f"is in a language that needs the course's --build and --run, or {LAUNCHER}"
    ),
}


def choose_main(
    files: Files, wanted: str | None, starter: Starter, default: str | None = None
) -> tuple[str, str]:
    """The path of the bot, and a remark if there was a choice.

    `wanted` is the value of --main, and `default` names the bot where that names none.
    """
    named = files_named(wanted, files)
    lacking = f"it has no {wanted}" if wanted and not named else ""
    # The folders around everything are called after the student, which must decide nothing.
    top = shared_start(files)
    whole = {path.removeprefix(top): path for path in files}
    inner = {path: files[whole[path]] for path in whole}
    named = [path for path in inner if whole[path] in named] or files_named(default, inner)
    paths = named or _candidates(inner)
    if not paths:
        raise Unusable(why_no_bot(list(files.values())))
    chosen, *rivals = (whole[path] for path in _best(inner, paths, starter, named))
    if rivals:
        several = f"several files may be the bot ({listed([chosen, *rivals])})"
        if lacking:
            raise Unusable(f"{lacking}, and {several}; call one {wanted}")
        cure = "keep one" if named else "call one submission.py, or name it with --main"
        raise Unusable(f"{several}; {cure}")
    others = [whole[path] for path in paths if whole[path] != chosen]
    remark = f"{chosen} plays{f', and not {listed(others)}' if others else ''}"
    return chosen, f"{lacking}, so {remark}" if lacking else remark if others else ""


def files_named(wanted: str | None, files: Files) -> list[str]:
    """The paths that end in `wanted`, in any letter case, or did when first handed in."""
    end = f"/{PurePath(wanted).as_posix()}".lower() if wanted else None
    return [
        path
        for path in files
        if end and any(f"/{name}".lower().endswith(end) for name in (path, first_name(path)))
    ]


def is_set_aside(path: str) -> bool:
    return bool(_SET_ASIDE.search(path))


def _best(files: Files, paths: list[str], starter: Starter, named: list[str]) -> list[str]:
    best = _preferred(paths)
    given = [] if len(files) == 1 else [p for p in paths if is_starter(files[p], starter)]
    if {*best} & {*given} and (own := _own_work(files, paths, given, starter, named)):
        return _preferred(own)
    return best


def plain_bots(files: Files) -> list[str]:
    """The files that show themselves to be bots, of the most telling sort that there is."""
    python = _python(files)
    notebooks = [path for path, file in files.items() if file.suffix == ".ipynb"]
    programs = [path for path, file in files.items() if is_usual(path) and kinds.runs(file)]
    return (
        [path for path in python if kinds.defines_bot(files[path])]
        or [path for path in programs if not languages.is_by_a_tool(path)]
        or [path for path in python if kinds.resembles_kaggle(outline(files[path]))]
        or [path for path in notebooks if kinds.defines_bot(files[path])]
        or [path for path in notebooks if kinds.resembles_kaggle(outline(files[path]))]
        or languages.program_starts(files)
        or programs
    )


def why_no_bot(files: list[File]) -> str:
    for suffixes, cure in _CURES.items():
        if file := next((file for file in files if file.suffix in suffixes), None):
            return f"{file.name} {cure}"
    if file := next((file for file in files if is_program_anywhere(file.name, file.read(5))), None):
        return f"{file.name} is a program for another system; add {LAUNCHER}"
    if not files:
        return "it is empty"
    return f"it holds no bot, only {listed([file.name for file in files])}; {_A_BOT_IS}"


def _candidates(files: Files) -> list[str]:
    found = (
        plain_bots(files)
        or _python(files)
        or [path for path, file in files.items() if kinds.runs(file)]
        or [path for path, file in files.items() if is_python(file)]
        or [path for path, file in files.items() if file.suffix in languages.JAVASCRIPT]
    )
    # A bot that another one imports is a part of it, or its sparring partner if usually named.
    imported = _imported_by(files, found) - {"__init__"}
    tops = [path for path in found if is_usual(path) or _stem(path) not in imported]
    return tops or found


def _own_work(
    files: Files, paths: list[str], given: list[str], starter: Starter, named: list[str]
) -> list[str]:
    """What may play in place of the starter's bots, which are `given`."""
    if named:
        return [path for path in named if path not in given and not is_set_aside(path)]
    # A starter that imports the student's file is how that file plays.
    parts = _imported_by(files, given)
    own = {
        path: file
        for path, file in files.items()
        if not (_TEST.search(path) or is_set_aside(path) or is_starter(file, starter))
    }
    if any(_stem(path) in parts for path in _python(own)):
        return [path for path in paths if path in own]
    # A bot.py that has lost its `choose` must fail, and not score by the course's example.
    best = min(map(_preference, given))
    unfinished = [
        path
        for path in _python(own)
        if is_usual(path) and _stem(path) != "main" and _preference(path) < best
    ]
    return _candidates(own) if plain_bots(own) else unfinished


def _python(files: Files) -> list[str]:
    python = [path for path, file in files.items() if file.suffix == ".py"]
    return [path for path in python if not _TEST.search(path)] or python


def _imported_by(files: Files, paths: list[str]) -> set[str]:
    python = (files[path] for path in paths if is_python(files[path]))
    return {name for file in python for name in imported_words(text_of(file))}


def is_usual(path: str) -> bool:
    return _stem(path).lower() in USUAL_NAMES


def _stem(path: str) -> str:
    return PurePath(first_name(path)).stem


def _preferred(paths: list[str]) -> list[str]:
    paths = latest([path for path in paths if not is_set_aside(path)] or paths)
    best = min(map(_preference, paths))
    return [path for path in paths if _preference(path) == best]


def _preference(path: str) -> tuple[int, int]:
    stem = _stem(path).lower()
    return path.count("/"), USUAL_NAMES.index(stem) if is_usual(path) else len(USUAL_NAMES)
