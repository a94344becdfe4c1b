"""The `dropfour` command. Each subcommand is a module here with a `command`, imported on use."""

import gc
import importlib
import logging
import os
import sys

import click
from click.core import ParameterSource

from dropfour_bots.faults import Fault
from dropfour_bots.isolation import parent_link
from dropfour_client.cli.options.rules import rules_are_given, rules_option
from dropfour_client.local.encoding import use_utf8
from dropfour_client.local.system import prepare_streams
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.messages import DEFAULT_PORT

_SECTIONS = {
    "Play": {
        "play": "Play or watch in the terminal.",
        "ladder": "Show the standings.",
        "token": "Show your tokens, or follow a server that has moved.",
        "analyse": "Open the analysis board.",
        "puzzle": "Solve puzzles, some from your own games.",
        "review": "Find the moves that decided a game.",
        "solve": "Score positions exactly.",
    },
    "Write a bot": {
        "new": "Write a starter bot.",
        "check": "Test that a bot loads, plays legally and keeps time.",
        "think": "Ask a bot for its move in a position, or in many.",
        "match": "Find out which of two bots is stronger.",
        "bot": "Put a bot on a server's ladder.",
        "submit": "Upload a bot for a server to run.",
        "uploads": "See an uploaded bot's versions and logs, go back, or withdraw.",
        "export": "Write a Python bot as a file that plays on Kaggle.",
        "train": "Teach a learning bot.",
        "tune": "Find the best values of a bot's options.",
        "dataset": "Write positions with their exact scores.",
        "experiments": "Rerun the Monte Carlo and learning experiments.",
    },
    "Run an arena": {
        "serve": "Run the server.",
        "house": "Run a server's sparring levels or its analysis elsewhere.",
        "hosting": "Run a server's uploaded bots elsewhere, or on a cluster.",
        "tournament": "Play a folder of bots against each other.",
        "event": "Hold, join and export live events.",
        "games": "Export finished games.",
        "admin": "Manage players, tokens, seasons and backups.",
    },
}
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in _SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(11), text) for name, text in commands.items()])


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="dropfour")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="The local arena's port.",
)
@rules_option
@click.pass_context
def dropfour(context: click.Context, port: int, rules: Rules) -> None:
    """A Connect 4 arena for building, testing and playing against game AIs.

    With no command, it opens a local arena: a server, the house bots, and you.
    """
    if context.invoked_subcommand is None:
        from dropfour_client.cli.local import open_local_arena

        open_local_arena(port, rules)
    elif rules_are_given():
        raise click.UsageError("--rules before a command would do nothing; put it after")
    elif context.get_parameter_source("port") is ParameterSource.COMMANDLINE:
        raise click.UsageError(
            "--port before a command would do nothing; put --port after serve, "
            "and give the others --server HOST:PORT"
        )


def main() -> None:
    use_utf8()
    # Our matrices are small, and idle BLAS threads would spin on cores that bots need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # By default, a tenth of a start goes on collecting among imports.
    prepare_streams()
    parent_link.attach()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    for package in ("dropfour_bots", "dropfour_client", "dropfour_server"):
        logging.getLogger(package).setLevel(logging.INFO)
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    run()


def run(arguments: list[str] | None = None) -> None:
    """Run a command, and exit with its status. An expected error is given as one sentence."""
    try:
        sys.exit(dropfour(arguments, prog_name="dropfour", standalone_mode=False))
    except DropfourError as error:
        _fail(error, status=1)
    except OSError as error:
        cause = f"cannot use {error.filename or 'the system'}: {error.strerror or error}"
        _fail(DropfourError(cause), status=1)
    except click.ClickException as error:
        _fail(DropfourError(error.format_message()), status=error.exit_code)
    except click.Abort:
        sys.exit(_INTERRUPTED)


def _fail(error: DropfourError, *, status: int) -> None:
    parent_link.report(fault=Fault.of(error))
    click.echo(f"Error: {error}", err=True)
    sys.exit(status)
