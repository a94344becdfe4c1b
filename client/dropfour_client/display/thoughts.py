"""A bot's thought, in words."""

from collections.abc import Iterator
from itertools import zip_longest

from dropfour_protocol import Rules, format_moves
from dropfour_protocol.thoughts import INFINITY, Number, Thought


def describe_number(number: Number) -> str:
    if abs(number) >= INFINITY:
        return "inf" if number > 0 else "-inf"
    return f"{number:,}" if isinstance(number, int) else f"{number:,.6g}"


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
