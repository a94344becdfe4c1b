"""Options and argument types that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from dropfour_bots.spec import Spec
from dropfour_client.cli.options.course import given_course
from dropfour_protocol.messages import DEFAULT_URL

SPEC_HELP = """\b
A SPEC names a bot, with any options after a colon:
  random  dumb  perfect  ntuple:simulations=600  montecarlo:playouts=1000  mcts:simulations=50000
  sparring:level=5  minimax:depth=4,ties=first,eval=off  learner:memory=FILE,learn=off
  my_bot.py  my_bot.py:depth=3  my_folder/  my_bot.zip  kaggle:submission.py  "exec:node bot.js"
"""


class _SpecType(click.ParamType[Spec]):
    name = "SPEC"

    def convert(
        self, value: str | Spec, param: click.Parameter | None, ctx: click.Context | None
    ) -> Spec:
        from dropfour_bots.submissions.inspector import inspect_spec

        if isinstance(value, Spec):
            return value
        return course.spec(value) if (course := given_course()) else inspect_spec(value)


def _read_url(context: click.Context, parameter: click.Parameter, text: str) -> str:
    from dropfour_protocol.connection import server_url

    return server_url(text)


def _read_seed(context: click.Context, parameter: click.Parameter, seed: int | None) -> int | None:
    # Not the option's type, which would spell the range out in the help.
    return seed and click.IntRange(-(2**63), 2**63 - 1).convert(seed, parameter, context)


SPEC = _SpecType()

server_option = click.option(
    "--server",
    "url",
    metavar="URL",
    envvar="DROPFOUR_SERVER",
    show_envvar=True,
    default=DEFAULT_URL,
    show_default=True,
    callback=_read_url,
    help="The server's address.",
)


def seed_option_with(default: str) -> Callable[..., Any]:
    """Its value is None unless it is given, and `default` is only for the help."""
    text = f"Make the random choices repeat.  [default: {default}]"
    return click.option("--seed", type=int, metavar="S", callback=_read_seed, help=text)


seed_option = seed_option_with("random")


def one_format(as_json: bool, as_csv: bool) -> str:
    if as_json and as_csv:
        raise click.UsageError("--json and --csv exclude each other; give one")
    return "json" if as_json else "csv" if as_csv else "text"
