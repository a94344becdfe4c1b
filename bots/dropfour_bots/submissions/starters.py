"""Telling the files that a course gave out from a student's own work."""

import hashlib
import re
from collections.abc import Iterable, Set

from dropfour_bots.submissions.items import File
from dropfour_bots.submissions.source import is_python, outline, text_of

Starter = Set[bytes]

_BOT_FUNCTION = re.compile(
    r"^([ \t]*)def[ \t]+(?:choose|agent|my_agent|act)\([^)]{0,500}\)[^:\n]*:"
    r"(.*\n(?:\1[ \t].*\n|[ \t]*\n)*+)",
    re.MULTILINE,
)
_NOTHING = re.compile(r"pass|\.\.\.|return( None)?|raise NotImplemented\w*(\(\s*\))?")


def marks(files: Iterable[File]) -> set[bytes]:
    """One for each Python file, which an editor's line ends and trailing spaces do not change."""
    texts = (f"{file.name.lower()}\n{text_of(file)}" for file in files if is_python(file))
    lines = ("\n".join(filter(None, map(str.rstrip, text.split("\n")))) for text in texts)
    return {hashlib.sha256(text.encode(errors="replace")).digest() for text in lines}


def is_starter(file: File, starter: Starter) -> bool:
    """Whether it is one of `starter`, or its bot has yet to be written."""
    if not is_python(file):
        return False
    bodies = [body.strip() for _, body in _BOT_FUNCTION.findall(outline(file).code)]
    return marks([file]) <= starter or (bool(bodies) and all(map(_NOTHING.fullmatch, bodies)))
