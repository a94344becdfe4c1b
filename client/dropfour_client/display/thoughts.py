"""A bot's thought, in words."""

from collections.abc import Iterator
from itertools import zip_longest

from dropfour_protocol import Rules, format_moves
from dropfour_protocol.thoughts import INFINITY, Number, Thought, Thoughts


def describe_number(number: Number) -> str:
    if abs(number) >= INFINITY:
        return "inf" if number > 0 else "-inf"
    return f"{number:,}" if isinstance(number, int) else f"{number:,.6g}"


def brief(number: Number, width: int) -> str:
    """As many figures as fit a column of the board, such as `0.53` or `-12k`."""
    if abs(number) >= INFINITY:
        return "∞" if number > 0 else "-∞"
    for power, unit in enumerate(("", "k", "M", "G", "T")):
        for decimals in (3, 2, 1, 0):
            scaled = round(number / 1000**power, decimals) or 0
            text = f"{scaled:.{decimals}f}"
            text = (text.rstrip("0").rstrip(".") if decimals else text) + unit
            if len(text) <= width and (1 <= abs(scaled) < 1000 or not power):
                return text
    return "++" if number > 0 else "--"


def has_reports(thoughts: Thoughts) -> bool:
    return any(one and one.is_reported for one in thoughts)


def figures(thought: Thought, rules: Rules) -> str:
    """Such as `1.2 ms, work 13,496, score 12, depth 8, line 4453`."""
    numbers = {"work": thought.work, "score": thought.score, "depth": thought.depth}
    parts = [f"{key} {describe_number(one)}" for key, one in numbers.items() if one is not None]
    line = [f"line {format_moves(thought.line, rules)}"] * bool(thought.line)
    return ", ".join([f"{thought.ms:,.1f} ms", *parts, *line])


def explanation(thought: Thought, rules: Rules) -> Iterator[str]:
    """The bot's sentence, and a line for each column that it said something of."""
    if thought.text:
        yield thought.text
    numbers = ["" if one is None else describe_number(one) for one in thought.columns]
    width = max(map(len, numbers), default=0)
    for name, number, label in zip_longest(rules.column_names, numbers, thought.labels):
        if number or label:
            yield f"  {name}: {number or '':>{width}}  {label or ''}".rstrip()
