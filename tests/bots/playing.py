"""Games between built-in bots, with no server."""

from random import Random

import numpy as np

from dropfour_bots import Result
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import parse_spec
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Board, Seat, parse_moves
from dropfour_protocol.rules import STANDARD

AMPLE_MS = 600_000
NO_STOP = np.zeros(1, np.int64)
DRAWN_GAME = "547125662261271266215743771576315353334444"


def bot(spec):
    return load_bot(parse_spec(spec))


def ask(player, position, *, seed=0, move_ms=AMPLE_MS):
    """The column and the work. `position` is a board or a move string."""
    board = parse_moves(position) if isinstance(position, str) else position
    turn = make_turn(board, move_ms=move_ms, seed=seed)
    return player.choose(turn), (turn.reported or {}).get("work")


def choices(player, position, *, seeds=100):
    return {ask(player, position, seed=seed)[0] for seed in range(seeds)}


def tell(player, board, *, winner=None, reason=None, seat=Seat.FIRST):
    """Give the news of a game, which by default ended as its board says."""
    if reason is None:
        winner, reason = board.outcome()
    player.game_ended(Result("game", seat, "opponent", board, winner, str(reason)))


def play(players, rng):
    board = Board()
    while not board.outcome():
        board = board.drop(ask(players[board.to_move], board, seed=rng.getrandbits(32))[0])
    for seat, player in zip(Seat, players, strict=True):
        tell(player, board, seat=seat)
    return board


def share_of_points(player, opponent, games):
    rng, points = Random(1), 0.0
    for game in range(games):
        seat = Seat(game % 2)
        winner = play((opponent, player) if seat else (player, opponent), rng).outcome().winner
        points += 0.5 if winner is None else winner is seat
    return points / games


def positions(count, plies, *, seed=1, rules=STANDARD):
    """Unfinished boards, reached by random moves that never complete a line."""
    rng, boards = Random(seed), []
    while len(boards) < count:
        board, length = Board(rules=rules), rng.choice(plies)
        while len(board.moves) < length:
            quiet = sorted(set(board.open_columns) - set(board.winning_columns(board.to_move)))
            if not quiet:
                break
            board = board.drop(rng.choice(quiet))
        else:
            boards.append(board)
    return boards
