import json
import os
import sys
from contextlib import AbstractContextManager, closing, redirect_stdout
from dataclasses import replace
from functools import partial

import click
import msgspec

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.timed import BotInThread, TimedBot
from dropfour_bots.faults import Forfeit
from dropfour_bots.isolation import usage
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import thought_of
from dropfour_client.cli.options.clock import (
    clock_options,
    practice_clock,
)
from dropfour_client.cli.options.common import SPEC, SPEC_HELP, seed_option
from dropfour_client.cli.options.confining import confinable
from dropfour_client.cli.options.course import course_options
from dropfour_client.cli.options.rules import rules_are_given, rules_option
from dropfour_client.display.progress import note
from dropfour_client.display.thoughts import explanation, figures
from dropfour_client.formats.positions import read_position
from dropfour_client.games.retracing import retraced
from dropfour_client.games.trial import Examiner
from dropfour_client.lab.check.practice import loaded_for_practice
from dropfour_client.local.repeating import new_seed, player_environment
from dropfour_protocol import DropfourError, Rules, draw_board
from dropfour_protocol.messages import LADDER_MOVE_MS
from dropfour_protocol.safety import printable


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@click.argument("moves", nargs=-1)
@course_options
@clock_options(f"The time for the move.  [default: {LADDER_MOVE_MS}]")
@rules_option
@seed_option
@click.option(
    "--game-seed",
    type=click.IntRange(min=0),
    metavar="S",
    help="Play as in the game that had this seed, after making the bot's earlier moves again.",
)
@click.option(
    "--opening",
    type=click.IntRange(min=0),
    metavar="N",
    help="With --game-seed: how many of that game's moves were given.  [default: 0]",
)
@click.option(
    "--debug",
    is_flag=True,
    help="Run a Python bot in this process with no clock, so that breakpoint() works.",
)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print column (from 0), seconds and what the bot reported.",
)
@confinable
def command(
    spec: Spec,
    moves: tuple[str, ...],
    move_ms: int | None,
    bank_ms: int | None,
    rules: Rules,
    seed: int | None,
    game_seed: int | None,
    opening: int | None,
    debug: bool,
    as_json: bool,
    limits: Limits,
) -> None:
    """Ask a bot for one move, with no server. MOVES is any position that `solve` takes, as 4453."""
    board = read_position(" ".join(moves), rules=rules).board
    if rules_are_given() and board.rules != rules:
        raise DropfourError(f"that game was played on {board.rules}, not {rules}; drop --rules")
    if board.outcome() is not None:
        raise DropfourError(f"the game {board} is over; take back its last move")
    if opening is not None and game_seed is None:
        raise click.UsageError("--opening is about a game that was played; add its --game-seed")
    if opening and opening > len(board.moves):
        raise click.UsageError(f"the first {opening} moves were given, so no bot chose this one")
    move_ms, bank_ms = practice_clock(spec, move_ms, bank_ms)
    seed = new_seed() if seed is None else seed
    os.environ.update(player_environment())
    conditions = Conditions(move_ms, bank_ms, str(seed), advised=False, rules=board.rules)
    # In this process, a bot's prints would land in the JSON.
    with (
        redirect_stdout(sys.stderr if as_json else sys.stdout),
        _loaded(spec, conditions, limits, debug) as bot,
    ):
        if game_seed is None:
            game = Examiner(bot, conditions).begin(board, board.to_move)
            turn = replace(game.turn(), seed=seed)
        else:
            game = retraced(bot, board, conditions, seed=game_seed, opening=opening or 0, say=note)
            if game.fault:
                raise Forfeit(game.fault)
            turn = game.turn()
        column, seconds = game.move(turn), bot.used_ms / 1000
    if game.fault and (column is None or not (debug or spec.is_built_in)):
        raise Forfeit(game.fault)
    assert column is not None
    thought = thought_of(turn, round(1000 * seconds, 2))
    if as_json:
        answer = {"column": column, "work": 0, "seconds": seconds}
        click.echo(json.dumps(answer | msgspec.to_builtins(thought)))
    else:
        name = board.rules.column_names[column]
        click.echo(draw_board(board.drop(column)))
        click.echo(f"{printable(spec.label)} plays column {name} ({figures(thought, board.rules)})")
        for line in explanation(thought, board.rules):
            click.echo(line)


def _loaded(
    spec: Spec, conditions: Conditions, limits: Limits, debug: bool
) -> AbstractContextManager[TimedBot]:
    if debug and not spec.is_built_in:
        from dropfour_bots.adapters.in_process import InProcessBot

        if spec.kind == "exec":
            raise DropfourError("--debug is for Python bots; run a program in its own debugger")
        if limits.confine != "off":
            raise DropfourError("--debug runs the bot in this process; add --confine off")
        bot = BotInThread(
            spec.label, partial(InProcessBot, spec, conditions.seed), usage.of_this_thread
        )
        bot.start()
        return closing(bot)
    return loaded_for_practice(spec, conditions, limits)
