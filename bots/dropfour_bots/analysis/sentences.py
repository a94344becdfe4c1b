"""Values and causes in words. They name no side, since each client has its own names."""

from collections.abc import Sequence

from dropfour_bots.review import moves_to_end
from dropfour_protocol import Board
from dropfour_protocol.coaching import Cause


def describe_score(score: int, ply: int) -> str:
    """`W3` wins with the mover's third disc from now; `L3` loses to the opponent's third."""
    return f"{'W' if score > 0 else 'L'}{moves_to_end(score, ply)}" if score else "draw"


def describe_value(board: Board, scores: Sequence[int | None]) -> str:
    best = max(score for score in scores if score is not None)
    columns = _listed([column for column, score in enumerate(scores) if score == best], "or")
    return f"Best is {columns}, which {_leads_to(best, board)}."


def describe_move(board: Board, column: int, score: int, best: int, cause: Cause | None) -> str:
    move = f"Column {column + 1}"
    if cause is not None:
        return f"{move} {_describe_cause(cause)}."
    if score == 0 and best > 0:
        return f"{move} only draws, where there was a win."
    return f"{move} {_leads_to(score, board)}{' against best play' if score < 0 else ''}."


def _leads_to(score: int, board: Board) -> str:
    moves = moves_to_end(score, len(board.moves))
    if score > 0:
        return "wins at once" if moves == 1 else f"wins in {moves}"
    return f"loses in {moves}" if score else "draws"


def _describe_cause(cause: Cause) -> str:
    line = " ".join(str(move + 1) for move in cause.line)
    # A bare "in 2" would read as a number of moves.
    wins, each = f"column {_listed(cause.wins, 'or')}", f"columns {_listed(cause.wins, 'and')}"
    match cause.kind:
        case "missed_win" if not cause.line:
            return f"misses a win at once in {wins}"
        case "missed_win":
            return f"misses a forced win: {line}, then a four in {wins}"
        case "missed_block":
            return f"does not block the four in {wins}"
        case "two_wins":
            return f"cannot stop all the fours, in {each}"
        case "under_win":
            return "is right under the opponent's winning cell"
        case "double_threat":
            return f"allows {line}, a double threat in {each}"
        case "forced_line":
            return f"allows a forced line: {line}, then a four in {wins}"


def _listed(columns: Sequence[int], word: str) -> str:
    *others, last = (str(column + 1) for column in columns)
    return f"{', '.join(others)} {word} {last}" if others else last
