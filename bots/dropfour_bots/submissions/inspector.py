"""Which file is the bot, and which others it needs. Patterns decide, so syntax errors don't."""

import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile

from dropfour_bots.adapters.kaggle import AGENT_NAMES
from dropfour_bots.submissions.items import File, Folder, Item, Unusable, files_in
from dropfour_bots.submissions.sources import detect_spec
from dropfour_client.display.words import listed
from dropfour_protocol.files import decode_text

USUAL_NAMES = ("submission", "bot", "my_bot", "agent", "main", "run")

_ENTRY_POINT = "|".join(("choose", *AGENT_NAMES))
_DEFINES_BOT = re.compile(
    rf"^(?:def\s+(?:{_ENTRY_POINT})\b|(?:{_ENTRY_POINT})\s*=|class\s+\w+\s*\([^)\n]*Bot\b"
    rf"|from\s+\S+\s+import\s[^\n]{{0,200}}\b(?:{_ENTRY_POINT})\b)",
    re.MULTILINE,
)
_IMPORT = re.compile(r"(?:^|;)[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([^\n#;]+)", re.M)
_QUOTED = re.compile(r"""["'/]([^"'/\n]{1,255})(?=["'/])""")
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".sh", ".rb", ".pl", ".lua")
_CURES = {
    (".ipynb",): "is a notebook; export its code as a .py file",
    (".rar", ".7z", ".tar", ".gz", ".tgz"): "is an archive, but not a zip; unpack it",
    (".c", ".cpp", ".java", ".js", ".rs", ".go"): "is not Python; add a #! script called run",
}


def is_program(start: bytes) -> bool:
    return start.startswith(_PROGRAM_STARTS)


def kind_of(file: File) -> str:
    """`python`, `kaggle` or `exec`; or raise Unusable."""
    if file.suffix != ".py":
        if is_program(file.read(4)):
            return "exec"
        raise Unusable(_why_no_bot([file]))
    with NamedTemporaryFile() as copy:
        copy.write(file.read())
        copy.flush()
        return detect_spec(Path(copy.name)).kind


def defines_bot(item: Item) -> bool:
    if isinstance(item, Folder):
        return any(isinstance(inner, File) and defines_bot(inner) for inner in item.items)
    return item.suffix == ".py" and bool(_DEFINES_BOT.search(_text(item)))


def with_needs(file: File, beside: Iterable[Item]) -> list[Item]:
    """The file, and what lies beside it that it imports or names in quotes, directly or not."""
    others = [item for item in beside if item.name != file.name]
    needed: list[Item] = [file]
    for item in needed:
        for script in files_in([item]).values():
            if script.suffix in _SCRIPTS:
                text = _text(script)
                modules, quoted = _imported(text), set(_QUOTED.findall(text))
                found = [other for other in others if _is_used(other, modules, quoted)]
                others = [other for other in others if other not in found]
                needed += found
    return needed


def choose_main(files: Mapping[str, File], wanted: str | None) -> tuple[str, str]:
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
        [path for path in python if defines_bot(files[path])]
        or [path for path, file in files.items() if _is_usual(path) and _runs(file)]
        or [path for path in python if kind_of(files[path]) == "kaggle"]
        or python
        or [path for path, file in files.items() if _runs(file)]
    )
    # A bot that another one imports is a part of it, or its sparring partner if usually named.
    imported = {name for path in found for name in _imported(_text(files[path]))}
    tops = [path for path in found if _is_usual(path) or PurePosixPath(path).stem not in imported]
    return tops or found


def _runs(file: File) -> bool:
    return file.suffix != ".py" and is_program(file.read(4))


def _is_usual(path: str) -> bool:
    return PurePosixPath(path).stem.lower() in USUAL_NAMES


def _preference(path: str) -> tuple[int, int]:
    stem = PurePosixPath(path).stem.lower()
    return path.count("/"), USUAL_NAMES.index(stem) if _is_usual(path) else len(USUAL_NAMES)


def _text(file: File) -> str:
    return decode_text(file.read())


def _imported(text: str) -> set[str]:
    words = (re.findall(r"\w+", " ".join(match)) for match in _IMPORT.findall(text))
    return {word for line in words for word in line} - sys.stdlib_module_names


def _is_used(item: Item, modules: set[str], quoted: set[str]) -> bool:
    name = item.name
    if name.removesuffix(".py") in modules:
        return True
    if isinstance(item, File):
        return name in quoted or (name.endswith(".js") and name.removesuffix(".js") in quoted)
    # A folder's name alone may be any word, such as a classmate's name.
    return name in quoted and any(inner.name in quoted for inner in item.items)


def _why_no_bot(files: list[File]) -> str:
    for suffixes, cure in _CURES.items():
        if file := next((file for file in files if file.suffix in suffixes), None):
            return f"{file.name} {cure}"
    if not files:
        return "it is empty"
    return f"it holds no bot, only {listed([file.name for file in files])}; a bot is a .py file"
