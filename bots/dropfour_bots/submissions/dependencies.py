"""What a bot's file needs from around it. Paths start from a `root` that nothing may leave."""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from dropfour_bots.submissions.items import File, Folder, Item, files_in
from dropfour_bots.submissions.languages import C_FAMILY, HEADERS
from dropfour_bots.submissions.source import IMPORT, outline, text_of

_MOST_MODULES = 1000
_SCRIPTS = (
    ".py",
    ".ipynb",
    ".js",
    ".mjs",
    ".cjs",
    ".sh",
    ".rb",
    ".pl",
    ".lua",
    *C_FAMILY,
    *HEADERS,
)
_QUOTED = re.compile(r"""["'/]([^"'/\n]{1,255})(?=["'/])""")
_AS_A_SCRIPT = re.compile(r"^if[ \t]+__name__[ \t]*==.*\n(?:[ \t].*\n|\n)*+", re.MULTILINE)
_COMMENT = re.compile(r"#.*")


@dataclass(frozen=True)
class Imports:
    """The bot's `modules`, itself first and then in the order found, which its version hashes.

    `top` is the folder that they are all found from: its own, or the one above its package.
    """

    modules: dict[PurePath, File]
    top: PurePath


@dataclass(frozen=True)
class Mentions:
    """The `words` in a script's imports, and the parts of paths that it has `quoted`."""

    words: set[str]
    quoted: set[str]

    @property
    def file_names(self) -> set[str]:
        modules = {f"{word}.py" for word in self.words} | {f"{name}.js" for name in self.quoted}
        return self.quoted | modules | self._behind_headers

    @property
    def _behind_headers(self) -> set[str]:
        """`board.cpp` for the `board.h` that is included."""
        stems = {name.rpartition(".")[0] for name in self.quoted if name.endswith(HEADERS)}
        return {f"{stem}{suffix}" for stem in stems for suffix in C_FAMILY}

    def includes(self, item: Item) -> bool:
        if item.name.removesuffix(".py") in self.words:
            return True
        if isinstance(item, File):
            names = [item.name, item.name.removesuffix(".js")]
            return not self.quoted.isdisjoint(names) or item.name in self._behind_headers
        # A folder's name alone may be any word, such as a classmate's name.
        return item.name in self.quoted and any(inner.name in self.quoted for inner in item.items)


def imports(root: Folder, main: PurePath, *, project: PurePath | None = None) -> Imports:
    """`project` is a further folder that the bot imports from."""
    package = _package_of(root, main)
    # A folder with no __init__.py is a package by its name alone, and has no neighbours.
    reach = package.parent if root.find(package / "__init__.py") else package
    # In mybot/mybot.py, `mybot.` starts a name in the package, and not in the file.
    own_name = (f"{main.stem}.",) if reach != package and main.stem == package.name else ()
    modules: dict[PurePath, File] = {}
    top = main.parent

    def add(paths: Iterator[PurePath], within: PurePath) -> bool:
        found = False
        for path in paths:
            if path.is_relative_to(within) and isinstance(file := root.find(path), File):
                found = True
                if path not in modules and len(modules) < _MOST_MODULES:
                    modules[path] = file
                    waiting.append(path)
        return found

    waiting: list[PurePath] = []
    add(iter([main]), main.parent)
    for importer in waiting:
        for level, dotted in _imported(text_of(modules[importer])):
            if level:
                for folder in importer.parents[level - 1 : level]:
                    add(_module_paths(folder, dotted), package)
                    top = top if folder.is_relative_to(main.parent) else package.parent
            elif dotted.startswith(own_name) or not add(
                _module_paths(main.parent, dotted), main.parent
            ):
                if add(_module_paths(package.parent, dotted), reach):
                    top = package.parent
                elif project is not None:
                    add(_module_paths(project, dotted), project)
    return Imports(modules, top)


def needs(root: Folder, main: PurePath) -> tuple[PurePath, dict[str, File]]:
    """The folder that the bot's copy starts from, and its modules and data files from there."""
    top = imports(root, main).top if main.suffix.lower() in (".py", ".ipynb") else main.parent
    if top == main.parent:
        return top, files_in(used_by(root.find(main), root.find(top)))
    package = _package_of(root, main)
    if root.find(package / "__init__.py"):
        return top, files_in(used_by(root.find(package), root.find(top)))
    files = files_in(used_by(root.find(main), root.find(package)))
    return top, {f"{package.name}/{name}": file for name, file in files.items()}


def used_by(
    first: Item | None, folder: Item | None, may_use: Callable[[Item], bool] = lambda _: True
) -> list[Item]:
    """`first`, and what else in its `folder` it imports or names in quotes, directly or not."""
    assert first is not None
    others = folder.by_name if isinstance(folder, Folder) else {}
    needed, taken = [first], {first.name}
    for item in needed:
        for script in files_in([item]).values():
            mentioned = mentions(script)
            for name in sorted((mentioned.file_names | mentioned.words) - taken):
                if name in others and mentioned.includes(others[name]) and may_use(others[name]):
                    taken.add(name)
                    needed.append(others[name])
    return needed


def mentions(file: File) -> Mentions:
    text = text_of(file) if file.suffix in _SCRIPTS else ""
    return Mentions(imported_words(text), set(_QUOTED.findall(text)))


def imported_words(text: str) -> set[str]:
    """Every name in an import. This errs towards too many, and suits scripts of any language."""
    statements = IMPORT.findall(_COMMENT.sub("", text))
    words = {word for statement in statements for word in re.findall(r"\w+", statement)}
    if any(re.match(r"from\s+\.", statement) for statement in statements):
        words.add("__init__")
    return words - sys.stdlib_module_names - {"from", "import"}


def imported_packages(files: Iterable[File]) -> set[str]:
    """What these modules import from beyond the standard library, unless only as scripts."""
    texts = (_AS_A_SCRIPT.sub("", outline(file).code) for file in files)
    names = {dotted for text in texts for level, dotted in _imported(text) if not level}
    return {dotted.partition(".")[0] for dotted in names} - sys.stdlib_module_names


def _package_of(root: Folder, main: PurePath) -> PurePath:
    """The outermost package around the file, or else its own folder."""
    package = main.parent
    for folder in main.parents:
        if not root.find(folder / "__init__.py"):
            break
        package = folder
    return package


def _imported(text: str) -> Iterator[tuple[int, str]]:
    """The dots before each imported name, and the name."""
    for statement in IMPORT.findall(text):
        with suppress(SyntaxError):
            for node in ast.parse(statement).body:
                if isinstance(node, ast.Import):
                    yield from ((0, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    yield from ((node.level, f"{node.module or ''}.{a.name}") for a in node.names)


def _module_paths(folder: PurePath, dotted: str) -> Iterator[PurePath]:
    if dotted.partition(".")[0] not in sys.stdlib_module_names:
        for part in filter(None, dotted.split(".")):
            yield folder / f"{part}.py"
            folder /= part
            yield folder / "__init__.py"
