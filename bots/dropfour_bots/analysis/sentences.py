"""Values and causes in words. They name no side, since each client has its own names."""

from collections.abc import Sequence

from dropfour_bots.review import MoveReview, moves_to_end
from dropfour_protocol.coaching import Cause


def describe_score(score: int, ply: int) -> str:
    """`W3` wins with the mover's third disc from now; `L3` loses to the opponent's third."""
    return f"{'W' if score > 0 else 'L'}{moves_to_end(score, ply)}" if score else "draw"


def result_word(score: int) -> str:
    """What a solver's score means for the mover."""
    return "win" if score > 0 else "loss" if score < 0 else "draw"


def describe_value(scores: Sequence[int | None], ply: int) -> str:
    best = max(score for score in scores if score is not None)
    columns = _listed([column for column, score in enumerate(scores) if score == best], "or")
    return f"Best is {columns}, which {_leads_to(best, ply)}."


def describe_move(move: MoveReview, cause: Cause | None) -> str:
    """What the move leads to, or why it fails."""
    start = f"Column {move.column + 1}"
    if cause is not None:
        return describe_slip(move.column, cause)
    if move.score == 0 and not move.keeps:
        return f"{start} only draws, where there was a win."
    return f"{start} {_leads_to(move.score, move.ply)}{' against best play' * (move.score < 0)}."


def describe_slip(column: int, cause: Cause, better: Sequence[int] = ()) -> str:
    """Why the move fails, which needs no solver, and any `better` columns."""
    cure = f" Column {_listed(better, 'or')} avoids that." if better else ""
    return f"Column {column + 1} {_describe_cause(cause)}.{cure}"


def describe_cost(move: MoveReview) -> str:
    """How the move compares with the best one, as in `win to loss; best was 3 or 6`."""
    before, after = result_word(move.best_score), result_word(move.score)
    if move.is_given:
        return "given"
    if move.score == move.best_score:
        return f"a best move, and a {after}"
    change = f"still a {after}" if move.keeps else f"{before} to {after}"
    return f"{change}; best was {_listed(move.best_columns, 'or')}"


def _leads_to(score: int, ply: int) -> str:
    moves = moves_to_end(score, ply)
    if score > 0:
        return "wins at once" if moves == 1 else f"wins in {moves}"
    return f"loses in {moves}" if score else "draws"


def _describe_cause(cause: Cause) -> str:
    # The answers are forced, so a player needs only the attacker's moves.
    threats = ", then ".join(str(move + 1) for move in cause.line[::2])
    # A bare "in 2" would read as a number of moves.
    wins, each = f"column {_listed(cause.wins, 'or')}", f"columns {_listed(cause.wins, 'and')}"
    is_stacked = len(cause.wins) == 1
    two = f"two threats stacked in {wins}" if is_stacked else f"two threats at once, in {each}"
    match cause.kind:
        case "missed_win" if not cause.line:
            return f"misses a win at once in {wins}"
        case "missed_win":
            return f"misses a forced win: column {threats} makes {two}"
        case "missed_block":
            return f"does not block the four in {wins}"
        case "two_wins":
            return f"cannot stop all the fours, in {each}"
        case "under_win":
            return "is right under the opponent's winning cell"
        case "double_threat" | "forced_line":
            return f"lets the opponent force a win: column {threats} makes {two}"
        case "wasted_threat":
            return "wastes a threat: the opponent blocks the winning cell right above it"
        case "trap":
            return (
                f"lets the opponent build a trap, starting in column {cause.line[0] + 1}. "
                f"Best play ends with {two}"
            )
        case "off_centre":
            return "gives up the centre. Column 4 held the game, and its cell is part of more fours"
        case "far_threat":
            return f"loses a long fight. With best play, a threat in {wins} decides it"
        case "no_safe_move":
            return (
                "leaves too few safe moves. With best play they run out, and a disc must go "
                f"under the opponent's winning cell in {wins}"
            )


def _listed(columns: Sequence[int], word: str) -> str:
    names = [str(column + 1) for column in columns]
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
