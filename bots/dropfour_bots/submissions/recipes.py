"""The usual commands that build and run a program in each language."""

import io
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from dropfour_bots.isolation.programs import shell_line
from dropfour_bots.spec import Spec
from dropfour_bots.submissions import languages
from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.choosing import is_set_aside
from dropfour_bots.submissions.items import File, shared_start
from dropfour_bots.submissions.languages import code_of, starts_program
from dropfour_bots.submissions.repeats import first_name, latest
from dropfour_bots.submissions.source import text_of

Files = Mapping[str, File]

# If a build gives its program another name, that is found afterwards.
BUILT_PROGRAM = "./bot"

_C_OR_HEADER = (*languages.C_FAMILY, *languages.HEADERS)
_INCLUDED = re.compile(r'#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"\n/]+)"')
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)
_JAVA_TOKEN = re.compile(
    r"""'(?:\\.|[^'\n])'|"(?:[^"\\\n]|\\.)*+"?|[{}]|\bvoid\s+main\s*\("""
    r"|\b(public\s+(?:\w+\s+){0,3})?(?:class|interface|enum|record)\s+(\w+)"
)
_JUNIT = re.compile(r"\bimport\s+(static\s+)?(org\.)?junit\b")


def recipe(files: Files, main: str) -> tuple[Spec, dict[str, File]]:
    """For the program that `main` starts: its SPEC, and its files as seen from where it works."""
    files, main = as_project(files, main)
    suffix, names = files[main].suffix, {file.name for file in files.values()}
    if suffix == ".jar":
        return Spec.program(shlex.join(["java", "-jar", f"./{main}"])), files
    if suffix in languages.JAVASCRIPT:
        return Spec.program(shlex.join(["node", f"./{main}"])), files
    if suffix == ".java":
        return _java(files, main)
    if suffix == ".rs" and "Cargo.toml" in files:
        build = ["cargo", "build", "--release", "--offline", "--quiet"]
    elif any(languages.is_project_file(files[name]) for name in names & files.keys()):
        build = ["make"]
    elif suffix == ".rs":
        build = ["rustc", "-O", "--edition=2021", "--crate-name=bot", f"./{main}"]
    else:
        build = _c_family(files, main)
    return Spec.program(BUILT_PROGRAM, shell_line(build)), files


def as_project(files: Files, main: str) -> tuple[dict[str, File], str]:
    """The files and `main`, by their paths from where their author built them.

    That is beside the nearest Makefile or Cargo.toml, or else in the folder around all the code.
    A file that was handed in again has its first name back, since the others call it by that.
    """
    renamed = {path: first_name(path) for path in latest(files) if first_name(path) not in files}
    files = {portable(path): file for path, file in files.items()} | {
        portable(new): replace(files[old], name=first_name(files[old].name))
        for old, new in renamed.items()
    }
    repeats = {portable(path) for path in files if first_name(path) != path} - {main}
    main = portable(renamed.get(main, main))
    kinds = (*languages.SOURCES, *languages.HEADERS)
    files = {
        path: file
        for path, file in files.items()
        if path == main or not (file.suffix in kinds and (path in repeats or path in renamed))
    }
    code = [main, *(path for path in _current(files, main) if files[path].suffix in kinds)]
    projects = [_folder(path) for path, file in files.items() if languages.is_project_file(file)]
    around = shared_start(code)
    root = max(filter(main.startswith, projects), key=len, default=around)
    # Files from around that folder come too, since the program may open them.
    laid = {path: file for path, file in files.items() if not path.startswith(root)}
    laid |= {p.removeprefix(root): file for p, file in files.items() if p.startswith(root)}
    return laid, main.removeprefix(root)


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _current(files: Files, main: str) -> list[str]:
    """One file of each name, the nearest to `main`, less tests and what is set aside."""
    nearest: dict[str, str] = {}
    # `deep_copy.cpp` is no spare if the program includes `deep_copy.h`.
    code = (code_of(f) for p, f in files.items() if f.suffix in _C_OR_HEADER and not _is_spare(p))
    included = {name.rpartition(".")[0] for text in code for name in _INCLUDED.findall(text)}
    for path in sorted(files, key=lambda path: (path != main, *_distance(path, main))):
        own = path.removeprefix(shared_start([path, main]))
        if path == main or not _is_spare(own) or files[path].stem in included:
            nearest.setdefault(files[path].name, path)
    return sorted(nearest.values())


def _is_spare(path: str) -> bool:
    return languages.is_test(path) or languages.is_by_a_tool(path) or is_set_aside(path)


def _distance(path: str, main: str) -> tuple[int, int]:
    return -shared_start([path, main]).count("/"), path.count("/")


def _c_family(files: Files, main: str) -> list[str]:
    current = _current(files, main)
    sources = [path for path in current if files[path].suffix in languages.C_FAMILY]
    headers = [path for path in current if files[path].suffix in languages.HEADERS]
    parts = [main, *(path for path in sources if not starts_program(files[path]))]
    included = {name for p in parts + headers for name in _INCLUDED.findall(code_of(files[p]))}
    parts = [path for path in parts if path == main or files[path].name not in included]
    folders = sorted({f"-I./{_folder(path)}" for path in headers} | {"-I./"})
    options = ["-O2", "-pthread", "-o", "bot", *folders]
    if all(files[path].suffix == ".c" for path in parts):
        # Older compilers let a header define a variable, and much students' code still does.
        return ["gcc", "-fcommon", *options, *(f"./{path}" for path in parts), "-lm"]
    each = (("-xc" if files[path].suffix == ".c" else "-xc++", f"./{path}") for path in parts)
    return ["g++", "-std=gnu++20", *options, *(word for pair in each for word in pair)]


def _java(files: dict[str, File], main: str) -> tuple[Spec, dict[str, File]]:
    """javac wants UTF-8, and each file named after its public class."""
    code = code_of(files[main])
    start = ".".join([*_PACKAGE.findall(code)[:1], _outer_classes(code)[1] or files[main].stem])
    sources = {}
    for path in sorted(_current(files, main), key=lambda path: path != main):
        if (file := files[path]).suffix == ".java" and not _JUNIT.search(code := code_of(file)):
            name = f"{_outer_classes(code)[0] or file.stem}.java"
            if (new := str(PurePosixPath(path).with_name(name))) not in sources:
                del files[path]
                sources[new] = _in_utf8(file, name)
    files |= sources
    jars = [f"./{path}" for path in sorted(files) if files[path].suffix == ".jar"]
    path = os.pathsep.join(["classes", ".", *jars])
    build = ["javac", "-encoding", "UTF-8", "-d", "classes", "-cp", path]
    build += [f"./{source}" for source in sources]
    return Spec.program(shlex.join(["java", "-cp", path, start]), shell_line(build)), files


def _outer_classes(code: str) -> tuple[str, str]:
    """The public one, and the one that holds `main`. Either may be empty."""
    depth, outer, public, with_main = 0, "", "", ""
    for token in _JAVA_TOKEN.finditer(code):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[2] and not depth:
            outer = token[2]
            public = public or (outer if token[1] else "")
        elif token[0].startswith("void") and with_main != (public or None):
            with_main = outer
    return public, with_main


def _in_utf8(file: File, name: str) -> File:
    data = text_of(file).encode(errors="replace")
    return File(name, len(data), lambda: io.BytesIO(data))
