"""The fault that the Monte Carlo write-up blames: not blocking an immediate win."""

from dropfour_client.lab.match.tally import Played
from dropfour_protocol import Board


def threats(game: Played, side: int) -> list[bool]:
    """For each threat that this side could have survived by blocking: did it fail to?"""
    missed, board, own = [], Board(), game.plies(side)
    for ply, column in enumerate(game.record.moves):
        if ply in own and (block := _saving_block(board)) is not None:
            missed.append(column != block)
        board = board.drop(column)
    return missed


def _saving_block(board: Board) -> int | None:
    mover, opponent = board.to_move, board.to_move.other
    danger = board.winning_columns(opponent)
    if len(danger) != 1 or board.winning_columns(mover):
        return None
    return None if board.drop(danger[0]).winning_columns(opponent) else danger[0]
