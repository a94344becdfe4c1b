"""Joins a page's JavaScript modules into one script, so that the page is a single file."""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import \{[\w\s,]*\} from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|function|class) (\w+))", re.MULTILINE)


def linked(entry: Path) -> str:
    """Each module keeps a scope of its own. Only plain named imports and exports are understood."""
    scripts: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in scripts:
            source = path.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            names = ", ".join(_EXPORT.findall(source))
            body = _EXPORT.sub("", _IMPORT.sub("", source))
            scripts[path] = f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();"

    add(entry)
    return "\n".join(scripts.values())
