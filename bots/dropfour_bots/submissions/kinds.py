"""Telling our own bots, Kaggle's agents and programs apart."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from dropfour_bots.isolation.programs import is_program
from dropfour_bots.submissions.dependencies import imports
from dropfour_bots.submissions.items import File, Folder, Item
from dropfour_bots.submissions.notebook_agent import CHOSEN, OBSERVATION
from dropfour_bots.submissions.source import Outline, is_python, outline

AGENT_NAMES = ("agent", "my_agent", "act")

_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|makefile|requirements)(\.(?!py$)\w+)?|index\.html?|__init__\.py"
    r"|.*\.(csv|xlsx?)",
    re.IGNORECASE,
)
_CALLED_AS_AGENT = re.compile(rf"\bdef\s+__call__\(\s*\w+\s*,\s*{OBSERVATION.pattern}\b")
_SHORT_FOR_KAGGLES = re.compile(r"(o|ob|_) \w+|\w+ _?(c|cfg|conf(ig(uration)?)?)")
_KAGGLES_WORDS = re.compile(r"\binarow\b|\bobs(ervation)?[.\[]|\.mark\b")
_OUR_WORDS = re.compile(r"\b(dropfour\w*|open_columns|winning_columns|to_move|time_ms)\b")
_NAMED_AGENT = re.compile(rf"^(def\s+|from\s.*\s)?({'|'.join(AGENT_NAMES)})\b", re.MULTILINE)


def is_paperwork(item: Item) -> bool:
    return isinstance(item, File) and bool(_PAPERWORK.fullmatch(item.name))


def runs(file: File) -> bool:
    return not is_python(file) and is_program(file.name, file.read(5))


def python_kind(root: Folder, main: PurePath) -> str:
    """`python` or `kaggle`. A file that is neither is taken for ours, and fails as it loads."""
    files = list(imports(root, main).modules.values())
    if not files or _is_ours(own := outline(files[0])):
        return "python"
    if _has_observation(own) or own.names & {"agent", "my_agent", CHOSEN}:
        return "kaggle"
    for helper in map(outline, files[1:]):
        if _names_our_bot(helper) or ("*" in own.names and _is_ours(helper)):
            return "python"
    return "kaggle" if resembles_kaggle(own) else "python"


def resembles_kaggle(file: Outline) -> bool:
    """Two arguments are not enough: many courses' own interfaces have two."""
    pairs = [" ".join(names) for names in file.parameters.values() if len(names) == 2]
    return bool(
        _has_observation(file)
        or file.names.intersection(AGENT_NAMES)
        or _CALLED_AS_AGENT.search(file.code)
        or any(map(_SHORT_FOR_KAGGLES.fullmatch, pairs))
        or (file.parameters and _KAGGLES_WORDS.search(file.code))
    )


def defines_bot(item: Item) -> bool:
    """Whether it plainly holds a bot of either kind, and is more than a helper."""
    if isinstance(item, Folder):
        return any(isinstance(inner, File) and defines_bot(inner) for inner in item.readable())
    if not is_python(item):
        return False
    file = outline(item)
    return _has_bot_function(file) or _has_bot_class(file)


def is_of_another_interface(file: File, around: Iterable[File]) -> bool:
    """Whether it only extends a class called `...Bot`, which nothing `around` it takes from us."""
    own = outline(file)
    if _has_bot_function(own) or not _has_bot_class(own):
        return False
    others = map(outline, filter(is_python, around))
    return not any("dropfour" in other.code and _has_bot_class(other) for other in others)


def ends_with_agent(file: File) -> bool:
    """Whether its last function, or a callable object, takes an observation as an agent does."""
    if not is_python(file):
        return False
    last = [[], *(own := outline(file)).parameters.values()][-1]
    is_object = bool(_CALLED_AS_AGENT.search(own.code))
    return is_object or (len(last) in (1, 2) and bool(OBSERVATION.fullmatch(last[0])))


def _has_bot_function(file: Outline) -> bool:
    # Scripts often call something `agent`, so that name counts only at the margin.
    is_agent = file.names.intersection(AGENT_NAMES) and _NAMED_AGENT.search(file.code)
    return "choose" in file.names or bool(is_agent)


def _has_bot_class(file: Outline) -> bool:
    return any(base.endswith("Bot") for bases in file.bases.values() for base in bases)


def _is_ours(file: Outline) -> bool:
    """`choose` or a Bot wins over any agent, unless it is that agent's helper."""
    first = next(iter(file.parameters.get("choose", ())), "")
    if _names_our_bot(file) or first == "turn":
        return True
    if "choose" not in file.names or OBSERVATION.fullmatch(first):
        return False
    is_called = re.search(r"(?<!def )(?<![\w.])choose\(", file.code)
    return not (_has_observation(file) and is_called and not _OUR_WORDS.search(file.code))


def _names_our_bot(file: Outline) -> bool:
    return "dropfour" in file.code and any(
        base.rpartition(".")[2] == "Bot" for bases in file.bases.values() for base in bases
    )


def _has_observation(file: Outline) -> bool:
    return any(names and OBSERVATION.fullmatch(names[0]) for names in file.parameters.values())
