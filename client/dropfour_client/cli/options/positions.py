"""The `--positions` option of `check` and `think`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dropfour_client.games.openings import read_unfinished
from dropfour_protocol import Board, Rules


def positions_option(purpose: str) -> Callable[..., Any]:
    text = f"{purpose} FILE has one on each line, such as 4453; - is standard input."
    return click.option("--positions", metavar="FILE", help=text)


def read_positions(name: str, rules: Rules) -> list[Board]:
    path = None if name == "-" else Path(name)
    return [Board.after(moves, rules) for moves in read_unfinished(path, rules, "positions")]
