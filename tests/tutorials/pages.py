"""Reads a tutorial's commands and files from its page, so that a test runs what a reader would."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from tests.support import ROOT


class Command(NamedTuple):
    """A line of an `sh` block, or a `$` line of a `console` block with the lines shown under it."""

    words: list[str]
    shown: list[str]


class File(NamedTuple):
    """A block whose first line is a comment that names it, such as `# my_bot.py`."""

    name: str
    text: str


def steps(page: str) -> Iterator[Command | File]:
    """The commands and files of docs/tutorials/`page`, in order. Other blocks are skipped."""
    markdown = (ROOT / "docs/tutorials" / page).read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", markdown, re.DOTALL | re.MULTILINE):
        if language == "sh":
            lines = (shlex.split(line, comments=True) for line in block.splitlines())
            yield from (Command(words, []) for words in lines if words)
        elif language == "console":
            for run in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                line, *shown = run.splitlines()
                yield Command(shlex.split(line, comments=True), shown)
        elif named := re.match(r"# (\S+\.\w+)\n", block):
            yield File(named[1], block)
