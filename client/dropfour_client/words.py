"""How results and ratings are put to people, in every command and screen."""

from dropfour_protocol.messages import Standing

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


def describe_rating(standing: Standing) -> str:
    if not standing.games:
        return "new"
    if standing.at_least is not None:
        return f"≥ {standing.at_least}"
    return f"{standing.rating} ± {standing.interval}"


def printable(text: str) -> str:
    """Make someone else's text unable to drive a terminal. Lines and tabs are kept."""
    return "".join(c if c.isprintable() or c in "\n\t" else "\ufffd" for c in text)
