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
from dropfour_client.cli.options.positions import positions_option, read_positions
from dropfour_client.cli.options.rules import rules_are_given, rules_option
from dropfour_client.display.progress import note
from dropfour_client.display.thoughts import explanation, figures
from dropfour_client.formats.positions import read_position
from dropfour_client.games.openings import FILE_LIMIT_MB, unfinished_in
from dropfour_client.games.retracing import retraced
from dropfour_client.games.trial import Examiner
from dropfour_client.lab.check.practice import loaded_for_practice
from dropfour_client.local.repeating import new_seed, player_environment
from dropfour_client.local.standard_input import has_input
from dropfour_protocol import Board, DropfourError, Rules, draw_board
from dropfour_protocol.files import read_text
from dropfour_protocol.messages import LADDER_MOVE_MS
from dropfour_protocol.safety import printable
from dropfour_protocol.thoughts import Thought

_PIPE_SECONDS = 3


@click.command(epilog=SPEC_HELP)
@click.argument("spec", type=SPEC)
@click.argument("moves", nargs=-1)
@positions_option("Give one answer for each of these positions.")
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
    help="Print moves and column (from 0), seconds and what the bot reported, on one line.",
)
@confinable
def command(
    spec: Spec,
    moves: tuple[str, ...],
    positions: str | None,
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
    """Ask a bot for one move, with no server. MOVES is any position that `solve` takes, as 4453.

    With - or no MOVES, it reads any positions on standard input, or else takes the empty board.
    """
    if positions is not None and moves:
        raise click.UsageError("MOVES and --positions exclude each other; give one")
    if positions is not None:
        boards = read_positions(positions, rules)
    else:
        boards = _from_input(moves, rules, debug) or [_from_arguments(moves, rules)]
    board, is_list = boards[0], positions is not None or len(boards) > 1
    if is_list and game_seed is not None:
        raise click.UsageError("--game-seed is about one game; give one position, as MOVES")
    if opening is not None and game_seed is None:
        raise click.UsageError("--opening is about a game that was played; add its --game-seed")
    if opening and opening > len(board.moves):
        raise click.UsageError(f"the first {opening} moves were given, so no bot chose this one")
    move_ms, bank_ms = practice_clock(spec, move_ms, bank_ms)
    seed = new_seed() if seed is None else seed
    os.environ.update(player_environment())
    conditions = Conditions(move_ms, bank_ms, str(seed), advised=False, rules=board.rules)
    out = sys.stdout
    # In this process, a bot's prints would land in the JSON.
    with (
        redirect_stdout(sys.stderr if as_json else out),
        _loaded(spec, conditions, limits, debug) as bot,
    ):
        examiner = Examiner(bot, conditions)
        for board in boards:
            if game_seed is None:
                game = examiner.begin(board, board.to_move)
                turn = replace(game.turn(), seed=seed)
            else:
                game = retraced(
                    bot, board, conditions, seed=game_seed, opening=opening or 0, say=note
                )
                if game.fault:
                    raise Forfeit(game.fault)
                turn = game.turn()
            column, seconds = game.move(turn), bot.used_ms / 1000
            if game.fault and (column is None or not (debug or spec.is_built_in)):
                raise Forfeit(game.fault)
            assert column is not None
            thought = thought_of(turn, round(1000 * seconds, 2))
            with redirect_stdout(out):
                if as_json:
                    answer = {"moves": board.moves, "column": column, "work": 0, "seconds": seconds}
                    click.echo(json.dumps(answer | msgspec.to_builtins(thought)))
                else:
                    click.echo(_in_words(spec, board, column, thought, is_brief=is_list))
            if is_list:
                game.finish(counts=False)


def _from_arguments(moves: tuple[str, ...], rules: Rules) -> Board:
    board = read_position(" ".join(moves), rules=rules).board
    if rules_are_given() and board.rules != rules:
        raise DropfourError(f"that game was played on {board.rules}, not {rules}; drop --rules")
    if board.outcome() is not None:
        raise DropfourError(f"the game {board} is over; take back its last move")
    return board


def _from_input(moves: tuple[str, ...], rules: Rules, debug: bool) -> list[Board]:
    """A `-` is also the empty board, and with --debug the input is the debugger's."""
    if moves not in ((), ("-",)):
        return []
    is_given = not debug and has_input(patience=_PIPE_SECONDS if moves else 0)
    if is_given and (text := read_text(None, limit_mb=FILE_LIMIT_MB)).strip():
        found = unfinished_in(text, "standard input", rules, "positions")
        return [Board.after(played, rules) for played in found]
    if moves:
        note("No position was read from standard input, so - is the empty board.")
    return []


def _in_words(spec: Spec, board: Board, column: int, thought: Thought, *, is_brief: bool) -> str:
    rules = board.rules
    answer = f"column {rules.column_names[column]} ({figures(thought, rules)})"
    if is_brief:
        return f"{str(board) or '-'}: {answer} {thought.text}".rstrip()
    lines = [draw_board(board.drop(column)), f"{printable(spec.label)} plays {answer}"]
    return "\n".join([*lines, *explanation(thought, rules)])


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
