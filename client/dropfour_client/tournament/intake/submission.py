"""Something handed in, before it has been opened."""

from collections.abc import Callable
from dataclasses import dataclass

from dropfour_bots.spec import Spec
from dropfour_bots.submissions.items import (
    File,
)


@dataclass(frozen=True)
class Contents:
    """`spec` runs the bot from a folder that holds `files`."""

    spec: Spec
    files: dict[str, File]
    remark: str = ""


@dataclass(frozen=True)
class Submission:
    """`names` go from short to long. `open` may raise Unusable, and `path` tells repeats."""

    names: tuple[str, ...]
    source: str
    open: Callable[[], Contents]
    path: str = ""
