"""The options that set a bot's clock, in every command that has one."""

from collections.abc import Callable
from typing import Any

import click

from dropfour_bots.spec import Spec
from dropfour_protocol.messages import LADDER_BANK_MS, LADDER_MOVE_MS, MAX_CLOCK_MS

_MILLISECONDS = click.IntRange(0, MAX_CLOCK_MS)

like_kaggle_option = click.option(
    "--like-kaggle",
    is_flag=True,
    help="Play as Kaggle does: 2 s a move, a bank of 60 s, and the empty board.",
)


def clock_options(move_help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Both are None unless given."""
    move = click.option("--move-ms", type=_MILLISECONDS, metavar="MS", help=move_help)
    bank = click.option(
        "--bank-ms",
        type=_MILLISECONDS,
        metavar="MS",
        help="A reserve for the whole game. With --move-ms 0, it is the game's clock.",
    )
    return lambda command: move(bank(command))


def read_clock(
    move_ms: int | None, bank_ms: int | None, usual_move_ms: int, *, like_kaggle: bool = False
) -> tuple[int, int]:
    """Return `move_ms` and `bank_ms`. What was given wins over Kaggle's."""
    usual = (LADDER_MOVE_MS, LADDER_BANK_MS) if like_kaggle else (usual_move_ms, 0)
    clock = usual[0] if move_ms is None else move_ms, usual[1] if bank_ms is None else bank_ms
    if not any(clock):
        raise click.UsageError("--move-ms 0 leaves no time; give the game's time with --bank-ms")
    return clock


def practice_clock(
    spec: Spec, move_ms: int | None, bank_ms: int | None, *, like_kaggle: bool = False
) -> tuple[int, int]:
    """Kaggle agents overrun on purpose, and count on a bank."""
    like_kaggle = like_kaggle or (spec.kind == "kaggle" and move_ms is None)
    return read_clock(move_ms, bank_ms, LADDER_MOVE_MS, like_kaggle=like_kaggle)
