"""Taking a bot through a game that it has played, so that it can be asked for a move again."""

from collections.abc import Callable

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.timed import TimedBot
from dropfour_client.games.game import LocalGame
from dropfour_protocol import Board
from dropfour_protocol.board import SEATS
from dropfour_protocol.messages import Schedule
from dropfour_server import referee


def think_options(conditions: Conditions) -> str:
    """The options with which `dropfour think` loads and times a bot under these conditions."""
    options = f"--seed {conditions.seed} --move-ms {conditions.move_ms}"
    options += f" --bank-ms {conditions.bank_ms}" * bool(conditions.bank_ms)
    return options + f" --rules {conditions.rules}" * (not conditions.rules.is_standard)


def retraced(
    bot: TimedBot,
    board: Board,
    conditions: Conditions,
    *,
    seed: int,
    opening: int,
    say: Callable[[str], None],
) -> LocalGame:
    """The game with this `seed`, as it stood at `board`, with `bot` to move.

    The bot is asked for each of its moves since the `opening`, since it may remember them. The
    game's own move is played whatever it answers, and `say` hears of the first that differs. A bot
    that forfeits on the way leaves the game at that point, with its `fault`.
    """
    clock = conditions.move_ms, conditions.bank_ms
    order = Schedule("again", ("classmate", "classmate"), board.moves[:opening], *clock, seed)
    game = LocalGame((None, bot) if board.to_move else (bot, None), order, board.rules)
    names, has_differed = board.rules.column_names, False
    for ply, played in enumerate(board.moves[opening:], opening):
        before, seat = game.state, SEATS[ply & 1]
        if seat is board.to_move:
            column = game.move(game.turn())
            if column is None:
                break
            game.fault = None  # A late move is of no account on the way.
            if column == played and game.state.outcome is None:
                continue
            if column != played and not has_differed:
                has_differed = True
                say(
                    f"At move {ply + 1} the bot now plays column {names[column]}, and the game has "
                    f"{names[played]}. It has changed, watches the clock or remembers other games"
                )
        game.state = referee.play(before, seat, ply, played, before.turn_began_ms)
    return game
