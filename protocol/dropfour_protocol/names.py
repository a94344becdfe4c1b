"""Players' names: 1-32 letters of any script, digits, spaces, `.`, `_` and `-`."""

import unicodedata

from dropfour_protocol.errors import DropfourError

MAX_NAME_LENGTH = 32
SPARRING_NAMES = tuple(f"sparring-{level}" for level in range(1, 11))
_PUNCTUATION = " ._-"
_MOST_MARKS_ON_A_LETTER = 4
# Unicode files these under letters and marks, but they print as nothing.
_INVISIBLE = frozenset(
    map(
        chr,
        [
            *(0x034F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x3164, 0xFFA0),
            *range(0x180B, 0x1810),
            *range(0xFE00, 0xFE10),
            *range(0xE0100, 0xE01F0),
        ],
    )
)


class BadName(DropfourError, ValueError):
    """The text cannot be a name."""


def check_name(text: str) -> str:
    """Return the name as the server spells it, or raise BadName."""
    name = _normalise(text[: 8 * MAX_NAME_LENGTH])
    if not 1 <= len(name) <= MAX_NAME_LENGTH or len(text) > 8 * MAX_NAME_LENGTH:
        raise BadName(f"a name has 1 to {MAX_NAME_LENGTH} characters")
    for index, character in enumerate(name):
        if not _may_follow(name[:index], character):
            raise BadName(
                f"a name cannot hold {character!a}; use letters, digits, spaces, '.', '_' and '-'"
            )
    return name


def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return _normalise(_normalise(name).casefold())


def nearest_name(text: str) -> str:
    """Make a valid name from any text, such as a file's name."""
    name = ""
    for character in _normalise(text)[:MAX_NAME_LENGTH]:
        name += character if _may_follow(name, character) else "_"
    return name.strip() or "player"


def _normalise(text: str) -> str:
    return " ".join(filter(None, unicodedata.normalize("NFKC", text).split(" ")))


def _may_follow(before: str, character: str) -> bool:
    if character in _INVISIBLE:
        return False
    if unicodedata.category(character).startswith("M"):
        # Many scripts write their vowels as marks on a letter.
        return any(earlier.isalpha() for earlier in before[-_MOST_MARKS_ON_A_LETTER:])
    return character.isalpha() or character.isdecimal() or character in _PUNCTUATION
