"""How things are put to people, in every command and screen."""

import unicodedata
from collections.abc import Sequence

from dropfour_protocol.messages import Rating, Standing
from dropfour_protocol.safety import printable

MARKS = "XO"

_MOST_LISTED = 5
_ENDINGS = {
    "four": "four in a row",
    "full": "the board is full",
    "timeout": "out of time",
    "illegal": "an illegal move",
    "crashed": "a crash",
    "resigned": "resignation",
    "abandoned": "the game was abandoned",
    "aborted": "the game was called off",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def one_line(text: str) -> str:
    """Someone else's text, unable to drive the terminal or break the layout."""
    # macOS spells an accent as a second character, which a gradebook's look-up would not match.
    return printable(unicodedata.normalize("NFC", " ".join(text.split())))


def result_word(score: int) -> str:
    """What a solver's score means for the mover."""
    return "win" if score > 0 else "loss" if score < 0 else "draw"


def describe_accuracy(accuracy: float | None) -> str:
    return "accuracy n/a" if accuracy is None else f"accuracy {accuracy:.0%}"


def describe_ending(reason: str) -> str:
    return _ENDINGS.get(reason) or printable(reason)


def describe_rating(rated: Standing | Rating) -> str:
    if isinstance(rated, Standing) and not rated.games:
        return "new"
    if rated.at_least is not None:
        return f"≥ {rated.at_least}"
    rating = rated.rating if isinstance(rated, Standing) else rated.after
    return with_interval(rating, rated.interval)


def with_interval(rating: int, interval: int | None) -> str:
    """The anchor's rating is pinned, and has no interval to show."""
    return f"{rating} ± {interval}" if interval else str(rating)
