"""How results and ratings are put to people, in every command and screen."""

from dropfour_protocol.messages import Rating, Standing
from dropfour_protocol.safety import printable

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


def describe_ending(reason: str) -> str:
    return _ENDINGS.get(reason) or printable(reason)


def describe_rating(rated: Standing | Rating) -> str:
    if isinstance(rated, Standing) and not rated.games:
        return "new"
    if rated.at_least is not None:
        return f"≥ {rated.at_least}"
    rating = rated.rating if isinstance(rated, Standing) else rated.after
    return f"{rating} ± {rated.interval}"
