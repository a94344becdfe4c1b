"""Random positions, and their scores by brute force."""

from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD


def quiet_position(rng, discs, rules=STANDARD):
    """After a random game in which nobody was ever left a win at once."""
    board = Board(rules=rules)
    while len(board.moves) < discs:
        boards = map(board.drop, board.open_columns)
        quiet = [b for b in boards if b.outcome() is None and not b.winning_columns(b.to_move)]
        board = rng.choice(quiet) if quiet else Board(rules=rules)
    return board


def brute_force(board, known=None):
    """Each column's score, by plain minimax with no pruning."""
    known = {} if known is None else known
    key = board.mover_discs, board.all_discs
    if key not in known:
        scores = [None] * board.rules.columns
        for column in board.open_columns:
            after = board.drop(column)
            if after.outcome() is None:
                scores[column] = -best_of(brute_force(after, known))
            elif after.outcome().winner is None:
                scores[column] = 0
            else:
                scores[column] = 1 + (board.rules.cells - len(after.moves)) // 2
        known[key] = scores
    return known[key]


def best_of(scores):
    return max(score for score in scores if score is not None)
