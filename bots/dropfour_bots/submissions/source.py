"""What a Python file says of itself. Patterns decide, so that a syntax error changes nothing, and
because the parse tree of a file that holds its weights would take gigabytes."""

import importlib.util
import re
from contextlib import suppress
from dataclasses import dataclass

from dropfour_bots.submissions.items import File, Item, Unusable
from dropfour_bots.submissions.notebooks import notebook_source
from dropfour_protocol.files import decode_text

# Kaggle's own limit: agents carry their weights in their source.
LARGEST_SOURCE_MB = 100

IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*((?:from[ \t]+[\w.]+[ \t]+)?import\b(?:[ \t]*\([^()]*\)|(?:\\\n|[^;\n])*))",
    re.MULTILINE,
)
_COMMENTS_AND_STRINGS = re.compile(
    r"#.*"
    + "".join(rf"|{q}{q}{q}(?s:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+(?:{q}{q}{q})?" for q in "\"'")
    + "".join(rf"|{q}(?:[^{q}\\\n]++|\\.)*+{q}?" for q in "\"'")
)
# A function, a class, or what runs only in a script; each with all that is indented below it.
_BLOCK = re.compile(
    r"^([ \t]*+)(?:(def|class)[ \t]+(\w+)[ \t]*(?:\(([^)]{0,500}))?|if[ \t]+__name__[ \t]*==).*\n"
    r"(?:\1[ \t].*\n|[ \t]*\n)*+",
    re.MULTILINE,
)
_ASSIGNMENT = re.compile(r"(?:^|[;:])[ \t]*+(\w++)[ \t]*(?::[^=\n]{1,200})?=(?!=)", re.MULTILINE)


@dataclass(frozen=True)
class Outline:
    """What a file binds at its top level, inside `if` and `try` too.

    `code` has no comments or strings, and `parameters` and `bases` are by function and class.
    """

    code: str
    parameters: dict[str, list[str]]
    bases: dict[str, list[str]]
    names: set[str]


def is_python(item: Item) -> bool:
    return isinstance(item, File) and item.suffix in (".py", ".ipynb")


def read_source(file: File) -> str:
    """Decode as Python would or, failing that, as the editor that saved it meant."""
    if file.size > LARGEST_SOURCE_MB << 20:
        raise Unusable(f"{file.name} is larger than the limit of {LARGEST_SOURCE_MB} MB")
    data = file.read()
    if file.suffix == ".ipynb":
        return notebook_source(file.name, data)
    if b"\0" not in data:
        with suppress(SyntaxError, UnicodeError, LookupError):
            return importlib.util.decode_source(data)
    if "\0" in (source := decode_text(data)):
        raise Unusable(f"{file.name} is not a text file; save it as plain text in UTF-8")
    return source


def text_of(file: File) -> str:
    """A file that cannot be read says nothing. The cause is given when it is copied or loaded."""
    with suppress(Unusable):
        return read_source(file)
    return ""


def outline(file: File) -> Outline:
    code = _COMMENTS_AND_STRINGS.sub(" ", text_of(file)) + "\n"
    blocks: dict[str, dict[str, list[str]]] = {"def": {}, "class": {}, "": {}}
    for _, keyword, name, inside in _BLOCK.findall(code):
        blocks[keyword][name] = re.findall(r"(?:^|,)[\s*]*([\w.]+)", inside)
    rest = _BLOCK.sub("", code)
    imported = re.findall(r"(\w+|\*)\s*(?:[,)]|$)", ",".join(IMPORT.findall(rest)))
    names = {*blocks["def"], *blocks["class"], *_ASSIGNMENT.findall(rest), *imported}
    return Outline(code, blocks["def"], blocks["class"], names)
