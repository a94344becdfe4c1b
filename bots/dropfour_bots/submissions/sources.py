"""What can be learned from an outside bot's files without running them."""

import ast
import hashlib
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dropfour_bots.adapters.kaggle import AGENT_NAMES
from dropfour_bots.spec import Spec
from dropfour_protocol.files import FileError, decode_text

# Kaggle's own limit: agents carry their weights in their source.
LARGEST_SOURCE_MB = 100
_MOST_HELPERS = 1000

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*((?:from[ \t]+[\w.]+[ \t]+)?import\b(?:[ \t]*\([^()]*\)|(?:\\\n|[^;\n])*))",
    re.MULTILINE,
)
_NAMES = "|".join(AGENT_NAMES)
# The first clue that a file shows decides its kind.
_CLUES = (
    ("python", r"^[ \t]*(from|import)\s+dropfour_|^def choose\s*\(\s*turn\b"),
    ("kaggle", rf"^(def ({_NAMES})\b|({_NAMES})\s*=|def \w+\s*\(\s*obs(ervation)?\b)"),
    ("python", r"^(def choose\b|choose\s*=|from .* import .*\bchoose\b)"),
    ("kaggle", rf"^from .* import .*\b({_NAMES})\b|\binarow\b|\bobs(ervation)?[.\[]"),
    ("kaggle", r"^def \w+\s*\([^,()]+,[^,()]+\)"),
)


def bot_file(spec: Spec) -> Path:
    return Path(os.path.expanduser(spec.target)).absolute()


def read_source(path: Path) -> str:
    """Decode as Python would or, failing that, as the editor that saved it meant."""
    try:
        if path.stat().st_size > LARGEST_SOURCE_MB << 20:
            raise FileError(f"{path} is larger than the limit of {LARGEST_SOURCE_MB} MB")
        if not path.is_file():
            raise FileError(f"{path} is not a file; name the bot's Python file")
        data = path.read_bytes()
    except FileNotFoundError:
        raise FileError(f"there is no file {path}; check the name, or see `dropfour new`") from None
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    source = decode_text(data)
    if b"\0" not in data:
        with suppress(SyntaxError, UnicodeError, LookupError):
            source = importlib.util.decode_source(data)
    if "\0" in source:
        raise FileError(f"{path} is not a text file; save it as plain text in UTF-8")
    return source


def detect_spec(path: Path) -> Spec:
    """Tell a Kaggle agent from one of ours. A file that is neither fails when it is loaded.

    It goes by patterns, not a parse, so that a file with a syntax error is still told apart.
    """
    try:
        source = read_source(path)
    except FileError:
        source = ""
    kinds = (kind for kind, clue in _CLUES if re.search(clue, source, re.MULTILINE))
    return Spec(next(kinds, "python"), str(path))


def with_helpers(path: Path) -> list[Path]:
    """The file, and those beside or below it that it imports, directly or not."""
    files = [path]
    for file in files:
        for candidate in _imported_paths(file, root=path.parent):
            if candidate not in files and len(files) < _MOST_HELPERS and candidate.is_file():
                files.append(candidate)
    return files


def fingerprint(files: Iterable[Path], *words: str) -> str:
    """A short digest of the files' contents, which is the same wherever they are kept."""
    digest = hashlib.sha256(repr(words).encode())
    for path in files:
        with suppress(OSError), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def _imported_paths(file: Path, *, root: Path) -> Iterator[Path]:
    for node in _imports(file):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_paths(root, alias.name)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(file.parents):
            folder = file.parents[node.level - 1] if node.level else root
            for alias in node.names:
                yield from _module_paths(folder, f"{node.module or ''}.{alias.name}")


def _imports(file: Path) -> Iterator[ast.stmt]:
    # One statement at a time: the tree of a file that holds its weights would take gigabytes.
    with suppress(FileError):
        for statement in _IMPORT.findall(read_source(file)):
            with suppress(SyntaxError):
                yield from ast.parse(statement).body


def _module_paths(folder: Path, dotted: str) -> Iterator[Path]:
    if dotted.partition(".")[0] not in sys.stdlib_module_names:
        for part in filter(None, dotted.split(".")):
            yield folder / f"{part}.py"
            folder /= part
            yield folder / "__init__.py"
