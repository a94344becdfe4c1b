"""The `--openings` option."""

import click
from click.core import ParameterSource

from dropfour_client.lab.openings import DEFAULT_OPENINGS, OPENINGS_HELP, Openings, parse_openings
from dropfour_protocol import Rules

openings_option = click.option(
    "--openings", metavar="KIND", default=DEFAULT_OPENINGS, show_default=True, help=OPENINGS_HELP
)


def read_openings(text: str, rules: Rules, *, like_kaggle: bool = False) -> Openings:
    """What was given wins over Kaggle's empty board."""
    source = click.get_current_context().get_parameter_source("openings")
    is_empty = like_kaggle and source is ParameterSource.DEFAULT
    return parse_openings("empty" if is_empty else text, rules)
