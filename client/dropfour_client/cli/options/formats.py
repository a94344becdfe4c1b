"""The options that say who meets whom, in a tournament or an event."""

from collections.abc import Callable
from typing import Any, get_args

import click

from dropfour_protocol.messages import MAX_SWISS_ROUNDS, Format


def format_options(command: Callable[..., Any]) -> Callable[..., Any]:
    kind = click.option(
        "--format",
        type=click.Choice(get_args(Format), case_sensitive=False),
        default="round-robin",
        show_default=True,
        help="Everyone meets; or equal scores meet, for a few rounds; or losers go out.",
    )
    rounds = click.option(
        "--rounds",
        type=click.IntRange(1, MAX_SWISS_ROUNDS),
        metavar="N",
        help="The rounds of a Swiss.  [default: two more than a knockout would have]",
    )
    return kind(rounds(command))


def check_format(format: Format, rounds: int | None) -> None:
    if rounds and format != "swiss":
        raise click.UsageError("--rounds is the length of a Swiss; add --format swiss")
