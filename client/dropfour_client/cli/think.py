import json
import secrets
import time
from contextlib import closing

import click

from dropfour_bots.loading import load_bot
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import LADDER_MOVE_MS, decide, make_turn
from dropfour_client.cli.common import MILLISECONDS, SPEC, SPEC_HELP
from dropfour_protocol import DropfourError, draw_board, parse_moves


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@click.argument("moves", default="")
@click.option(
    "--move-ms",
    type=MILLISECONDS,
    metavar="MS",
    default=LADDER_MOVE_MS,
    show_default=True,
    help="The time for the move.",
)
@click.option("--seed", type=int, help="Make the bot's random choices repeat.")
@click.option("--json", "as_json", is_flag=True, help="Print column (0-6), work and seconds.")
def command(spec: Spec, moves: str, move_ms: int, seed: int | None, as_json: bool) -> None:
    """Ask a bot for one move, with no server. MOVES are columns 1-7, such as 4453."""
    board = parse_moves(moves)
    if board.outcome() is not None:
        raise DropfourError(f"the game {board} is over; take back its last move")
    turn = make_turn(board, move_ms=move_ms, seed=secrets.randbits(32) if seed is None else seed)
    with closing(load_bot(spec)) as bot:
        began = time.perf_counter()
        column = decide(bot, turn)
        seconds = time.perf_counter() - began
    if as_json:
        click.echo(json.dumps({"column": column, "work": turn.work or 0, "seconds": seconds}))
    else:
        work = f", work {turn.work:,}" if turn.work else ""
        click.echo(draw_board(board.drop(column)))
        click.echo(f"{spec.label} plays column {column + 1} ({seconds * 1000:.1f} ms{work})")
