"""How things are put to people, in every command and screen."""

import time
import unicodedata
from collections.abc import Mapping, Sequence

from dropfour_protocol.messages import Rating, Standing
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.safety import printable

MARKS = "XO"

_BAR_WIDTH = 40
_ENDINGS = {
    "full": "the board is full",
    "timeout": "out of time",
    "illegal": "an illegal move",
    "crashed": "a crash",
    "resigned": "resignation",
    "abandoned": "the game was abandoned",
    "aborted": "the game was called off",
}
_LOSSES = {
    "timeout": "ran out of time",
    "illegal": "played an illegal move",
    "crashed": "crashed",
    "resigned": "resigned",
    "abandoned": "left the game",
}
_FORFEITS = {"timeout": "out of time", "illegal": "illegal move", "crashed": "crashed"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def either(columns: Sequence[int], rules: Rules = STANDARD, *, between: str = ", ") -> str:
    """Columns as people number them: `1, 2 or 3`."""
    *others, last = (rules.column_names[column] for column in columns)
    return f"{between.join(others)} or {last}" if others else last


def one_line(text: str) -> str:
    """Someone else's text, unable to drive the terminal or break the layout."""
    # macOS spells an accent as a second character, which a gradebook's look-up would not match.
    return printable(unicodedata.normalize("NFC", " ".join(text.split())))


def result_verb(seat: int, winner: int | None, reason: str) -> str:
    """What the player in `seat` did."""
    if winner is None:
        return "stopped" if reason == "aborted" else "drew"
    return "won" if winner == seat else "lost"


def describe_date(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def describe_accuracy(accuracy: float | None) -> str:
    return "accuracy n/a" if accuracy is None else f"accuracy {accuracy:.0%}"


def describe_time_control(move_ms: int, bank_ms: int) -> str:
    if not move_ms:
        return f"{bank_ms:,} ms a game"
    return f"{move_ms:,} ms a move{f' and a bank of {bank_ms:,} ms' if bank_ms else ''}"


def describe_ending(reason: str, rules: Rules = STANDARD) -> str:
    return rules.line_name if reason == "four" else _ENDINGS.get(reason) or printable(reason)


def describe_rules(rules: Rules) -> str:
    """Goes before a clock. The standard rules go unsaid."""
    return "" if rules.is_standard else f"{rules.columns} by {rules.rows} with {rules.line_name}, "


def describe_loss(loser: str, reason: str) -> str | None:
    """What the loser did, if that is what ended the game."""
    return f"{loser} {_LOSSES[reason]}" if reason in _LOSSES else None


def describe_forfeits(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{text} ×{counts[why]}" for why, text in _FORFEITS.items() if counts.get(why))


def describe_record(wins: int, losses: int, draws: int) -> str:
    return f"{wins:,} won, {losses:,} lost, {draws:,} drawn"


def describe_rating(rated: Standing | Rating) -> str:
    """A player's one rating, with ? while it is unsure."""
    rating = rated.shown if isinstance(rated, Standing) else rated.after
    return "new" if rating is None else f"{rating}{'?' * rated.provisional}"


def describe_strength(row: Standing) -> str:
    """The 95% interval. The anchor has none, since it defines the scale."""
    if not row.interval:
        return f"{row.rating}, by definition"
    return f"{max(row.rating - row.interval, 0)} to {row.rating + row.interval}"


def curve_line(games: int, score: float, *others: str) -> str:
    """A line of a learning curve, which ends in its score as a figure and as a bar."""
    bar = "#" * round(score * _BAR_WIDTH)
    return "  ".join([f"{games:9,}", *others, f"{score:6.1%}", bar]).rstrip()
