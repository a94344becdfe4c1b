"""The `--openings` option."""

from collections.abc import Callable
from typing import Any

import click

from dropfour_client.games.openings import DEFAULT_OPENINGS, OPENINGS_HELP, Openings, parse_openings
from dropfour_protocol import Rules


def openings_option(default: str = DEFAULT_OPENINGS) -> Callable[..., Any]:
    """The option. Its value is None unless it is given, and `default` is only for the help."""
    return click.option("--openings", metavar="KIND", help=f"{OPENINGS_HELP}  [default: {default}]")


def given_openings(text: str | None, rules: Rules, *, like_kaggle: bool = False) -> Openings | None:
    """What was given wins over Kaggle's empty board."""
    if text is None:
        return parse_openings("empty", rules) if like_kaggle else None
    return parse_openings(text, rules)


def read_openings(text: str | None, rules: Rules, *, like_kaggle: bool = False) -> Openings:
    given = given_openings(text, rules, like_kaggle=like_kaggle)
    return given or parse_openings(DEFAULT_OPENINGS, rules)
