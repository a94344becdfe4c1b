"""Telling a tool or a package that this machine lacks from a fault in a student's program."""

import re

NOT_INSTALLED = "which is not installed here"

_LACKS = {
    r"^(?:\S*sh|make\S*): (?:(?:line )?\d+: )?([\w+.-]+): "
    r"(?:(?:[Cc]ommand )?not found|Permission denied)": "{}",
    r"^make\S*: ([\w+.-]+): No such file or directory$(?s:.*)Error 127$": "{}",
    r"^make\S*: \*\*\* .*Error 127$": "a command in its Makefile",
    r"^'([\w+.-]+)' is not recognized as an internal": "{}",
    r"linker `(\w+)` not found": "{}",
    r"no matching package named `([\w-]+)`": "the crate {}",
    r"Cannot find (?:module|package) '(@?\w[\w./-]*)'": "the package {}",
    r"UnsupportedClassVersionError": "a newer Java",
    r"feature `edition\d+` is required|lock file version .* requires": "a newer Rust",
}


def lack_in(printed: str) -> str:
    """What a build or a program has said that it cannot find, if anything."""
    for pattern, what in _LACKS.items():
        if match := re.search(pattern, printed, re.MULTILINE):
            return what.format(*(name[:60] for name in match.groups()))
    return ""


def needs(what: str) -> str:
    return f"needs {what}, {NOT_INSTALLED}"
