"""Checks of an entry's code for the grader: whether it imports our bots, or equals another's."""

import ast
import hashlib
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from dropfour_bots.submissions.dependencies import needs
from dropfour_bots.submissions.inspector import Contents
from dropfour_bots.submissions.items import File, Unusable, folder_of
from dropfour_bots.submissions.source import IMPORT, is_python, text_of
from dropfour_protocol.files import decode_text

_COMMENT = re.compile(r"#.*")
_OUR_PACKAGE = re.compile(r"\bdropfour(?:_bots)?\b")
_ALIAS = re.compile(r"\bdropfour(?:_bots)?\s+as\s+(\w+)")
_BORROWED = {
    "Dropfour's solver": r"Solver|solver|engine|review",
    "Dropfour's built-in bots": r"players|loading",
    "Dropfour's matches or environments, which can run its bots": r"match|play|envs",
}
_DOCUMENTS = (".pdf", ".md", ".doc", ".docx", ".odt", ".html")
# The languages whose source is compared, by how they write a comment.
HASH_COMMENTS = (".py", ".ipynb", ".jl", ".r", ".rb", ".sh")
_SLASH_COMMENTS = (
    *(".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".cs", ".go", ".java", ".kt", ".rs", ".scala"),
    *(".js", ".cjs", ".mjs", ".ts", ".swift"),
)
_MOST_CHARACTERS = 500_000


class Source(NamedTuple):
    """A file of code, or its first part if it `is_cut`."""

    name: str
    text: str
    is_cut: bool = False


def files_in_play(contents: Contents) -> list[File]:
    """Less the write-up, and the scripts that only test or train the bot."""
    spec, files = contents.spec, contents.files
    # A course's adapter is the same for everyone, and the student's code starts below it.
    starts = [path for path, file in files.items() if file.name == spec.adapted] or [spec.target]
    if spec.kind != "exec" and starts[0] in files:
        with suppress(Unusable):
            return list(needs(folder_of("", files), PurePath(starts[0]))[1].values())
    return [file for file in contents.files.values() if file.suffix not in _DOCUMENTS]


def work_digest(contents: Contents) -> str:
    """The same for entries that must play alike.

    They may differ in the name of the bot's file, and in their Python's comments and layout.
    """
    spec = contents.spec
    # Parsing is slow, and in a program even a comment can matter, as `#!` does.
    size = sum(file.size for file in contents.files.values() if file.suffix == ".py")
    read = _bare if spec.kind != "exec" and size <= _MOST_CHARACTERS else File.read
    files = sorted(
        (path * (spec.target.removeprefix("./") != path), hashlib.sha256(read(file)).digest())
        for path, file in contents.files.items()
        if file.suffix not in _DOCUMENTS
    )
    target = "" if files and not files[0][0] else spec.target
    facts = ascii((spec.kind, target, sorted(spec.options.items()), files))
    return hashlib.sha256(facts.encode()).hexdigest()[:16]


def _bare(file: File) -> bytes:
    """A file's bytes, without the comments and layout if it is valid Python.

    Python's own parser decides, so that no comment can break a copy and drag the original's grade.
    """
    data = file.read()
    if file.suffix == ".py":
        invalid = SyntaxError, ValueError, RecursionError, MemoryError
        with suppress(*invalid), warnings.catch_warnings(action="ignore"):
            return ast.unparse(ast.parse(data)).encode()
    return data


def fingerprint(files: list[File]) -> frozenset[bytes]:
    """The same for the same contents, whatever the files' names and line ends."""
    contents = (file.read().replace(b"\r\n", b"\n").strip() for file in files)
    return frozenset(hashlib.sha256(data).digest() for data in contents if data)


def sources_of(files: Iterable[File]) -> tuple[Source, ...]:
    """The code in these files, up to a limit. Short files come first, since data is long."""
    sources, room = [], _MOST_CHARACTERS
    code = [file for file in files if file.suffix in HASH_COMMENTS + _SLASH_COMMENTS]
    # Only one notebook can play, and each is slow to read, however little it then holds.
    notebooks = [file for file in code if file.suffix == ".ipynb"]
    code = [file for file in code if file.suffix != ".ipynb"] + notebooks[:1]
    for file in sorted(code, key=lambda file: file.size):
        if room >= 0:
            text = _start_of(file)
            sources.append(Source(file.name, text[:room], len(text) > room))
            room -= len(text)
    return tuple(sources)


def _start_of(file: File) -> str:
    if is_python(file):
        return text_of(file)
    with suppress(Unusable):
        return decode_text(file.read(min(file.size, _MOST_CHARACTERS + 1)))
    return ""


def borrowings(files: list[File]) -> list[str]:
    """Which of our own players the code names. Code that hides the name is not found."""
    texts = [text for file in files if is_python(file) and "dropfour" in (text := text_of(file))]
    return [what for what, names in _BORROWED.items() if any(_names(t, names) for t in texts)]


def _names(text: str, names: str) -> bool:
    code = _COMMENT.sub("", text)
    imported = " ".join(filter(_OUR_PACKAGE.search, IMPORT.findall(code)))
    packages = "|".join([_OUR_PACKAGE.pattern, *_ALIAS.findall(imported)])
    return bool(
        re.search(rf"\b({names})\b", code if "*" in imported else imported)
        or re.search(rf"\b({packages})\.({names})\b", code)
    )
