"""Programs that are handed in as C, C++, Java, Rust or JavaScript: which files start one."""

import io
import re
import zipfile
from collections.abc import Mapping
from contextlib import suppress

from dropfour_bots.submissions.items import File, Item
from dropfour_bots.submissions.source import text_of

C_FAMILY = (".c", ".cpp", ".cc", ".cxx", ".c++")
HEADERS = (".h", ".hpp", ".hh", ".hxx")
JAVASCRIPT = (".js", ".mjs", ".cjs")
SOURCES = (*C_FAMILY, ".java", ".rs", *JAVASCRIPT)

_STARTS = {
    **dict.fromkeys(C_FAMILY, r"(^|\b(int|int32_t|signed|void|auto)\s+)main\s*\("),
    ".java": r"\bvoid\s+main\s*\(",
    ".rs": r"\bfn\s+main\s*\(",
    # JavaScript has no main, so the file that reads the input stands for it.
    **dict.fromkeys(JAVASCRIPT, r"\bstdin\b|\breadline\b|\bread(File)?Sync\(\s*0"),
}
_COMMENT_OR_STRING = re.compile(r"""("(?:[^"\\\n]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_ANSWERS = re.compile(r"""["'`]move\b""")
_TEST = re.compile(r"(^|[/_.-])[Tt]ests?([A-Z_./-])|[a-z]Tests?\.")
_BY_A_TOOL = re.compile(r"(^|/)((node_modules|CMakeFiles|target)/|build\.rs$)")
_PROJECT_FILE = re.compile(r"(GNU)?[Mm]akefile|Cargo\.toml")
_BY_CMAKE = b"# CMAKE generated"
_MANIFEST_BYTES = 1 << 16


def code_of(file: File) -> str:
    """A source file's text, without its comments."""
    return _COMMENT_OR_STRING.sub(lambda match: match[1] or " ", text_of(file))


def starts_program(item: Item) -> bool:
    """Whether it is source with a `main`, or a jar that names one."""
    if not isinstance(item, File):
        return False
    if item.suffix == ".jar":
        return _names_main_class(item)
    pattern = _STARTS.get(item.suffix)
    return bool(pattern and re.search(pattern, code_of(item), re.MULTILINE))


def is_project_file(item: Item) -> bool:
    """A Makefile that CMake wrote is none, since it works only on its author's machine."""
    if not (isinstance(item, File) and _PROJECT_FILE.fullmatch(item.name)):
        return False
    return not item.read(len(_BY_CMAKE)).startswith(_BY_CMAKE)


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_by_a_tool(path: str) -> bool:
    return bool(_BY_A_TOOL.search(path))


def program_starts(files: Mapping[str, File]) -> list[str]:
    """The files that may start the bot. Source comes before a jar, which may be a library."""
    paths = [p for p, file in files.items() if not is_by_a_tool(p) and starts_program(file)]
    paths = [path for path in paths if not is_test(path)] or paths
    source = [path for path in paths if files[path].suffix != ".jar"]
    return [path for path in source if _ANSWERS.search(code_of(files[path]))] or source or paths


def _names_main_class(jar: File) -> bool:
    with (
        suppress(Exception),  # A damaged zip raises errors of many kinds.
        zipfile.ZipFile(io.BytesIO(jar.read())) as archive,
    ):
        manifest = archive.getinfo("META-INF/MANIFEST.MF")
        # Other methods unpack with no bound, however little is asked for.
        if manifest.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with archive.open(manifest) as text:
                return b"main-class:" in text.read(_MANIFEST_BYTES).lower()
    return False
