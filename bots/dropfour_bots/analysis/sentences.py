"""Values and causes in words. They name no side, since each client has its own names."""

from collections.abc import Sequence

from dropfour_bots.review import (
    Columns,
    MoveReview,
    best_columns,
    best_of,
    moves_to_end,
    surest_columns,
)
from dropfour_bots.scores import Bounds
from dropfour_protocol import Rules
from dropfour_protocol.coaching import Cause

UNKNOWN = "?"
_RESULTS = {1: "win", 0: "draw", -1: "loss"}


def describe_score(bounds: Bounds, ply: int, rules: Rules) -> str:
    """`W3` wins with the mover's third disc from now; `L3` loses to the opponent's third.

    `win` and `loss` are proved with no distance.
    """
    if score := bounds.score:
        return f"{'W' if score > 0 else 'L'}{moves_to_end(score, ply, rules)}"
    return UNKNOWN if bounds.result is None else result_word(bounds)


def result_word(bounds: Bounds) -> str:
    """What is proved of the mover's result."""
    if bounds.result is not None:
        return _RESULTS[bounds.result]
    return "draw or win" if bounds.low == 0 else "draw or loss" if bounds.high == 0 else "unknown"


def describe_value(columns: Columns, ply: int, rules: Rules) -> str:
    best, chosen = best_of(columns), best_columns(columns)
    if chosen and best.result is not None:
        return f"Best is {_listed(chosen, 'or', rules)}, which {_leads_to(best, ply, rules)}."
    if best.low >= 0:
        sure = surest_columns(columns)
        worth = best_of(tuple(columns[column] for column in sure))
        return f"Column {_listed(sure, 'or', rules)} {_leads_to(worth, ply, rules)}."
    if best.high < 0:
        return "Every column loses against best play."
    unknown = "The result is unknown: the solver cannot see that far."
    losing = [column for column, one in enumerate(columns) if one and one.high < 0]
    others = [column for column, one in enumerate(columns) if one and one.high >= 0]
    if len(losing) > len(others):
        return f"{unknown} Any column but {_listed(others, 'or', rules)} loses."
    return f"{unknown} Column {_listed(losing, 'or', rules)} loses." if losing else unknown


def describe_move(move: MoveReview, cause: Cause | None) -> str:
    """What the move leads to, or why it fails."""
    start, played = f"Column {move.rules.column_names[move.column]}", move.played
    if cause is not None:
        return describe_slip(move.column, cause, move.rules)
    if played.score == 0 and move.keeps is False:
        return f"{start} only draws, where there was a win."
    against = " against best play" * (played.high < 0)
    return f"{start} {_leads_to(played, move.ply, move.rules)}{against}."


def describe_slip(column: int, cause: Cause, rules: Rules, better: Sequence[int] = ()) -> str:
    """Why the move fails, which needs no solver, and any `better` columns."""
    cure = f" Column {_listed(better, 'or', rules)} avoids that." if better else ""
    return f"Column {rules.column_names[column]} {_describe_cause(cause, rules)}.{cure}"


def describe_cost(move: MoveReview) -> str:
    """How the move compares with the best one, as in `win to loss; best was 3 or 6`."""
    before, after = result_word(move.best), result_word(move.played)
    if move.is_given:
        return "given"
    if move.played.result is None:
        return "its result is unknown"
    if move.column in move.best_columns:
        return f"a best move, and a {after}"
    if move.keeps is None:
        return f"a {after}; whether another did better is unknown"
    change = f"still a {after}" if move.keeps else f"{before} to {after}"
    if best := move.best_columns:
        return f"{change}; best was {_listed(best, 'or', move.rules)}"
    better = _listed(surest_columns(move.columns), "or", move.rules)
    return f"{change}; {better} was better" if move.shortfall else change


def line_word(rules: Rules) -> str:
    """The word for a winning line, such as `four`."""
    return rules.line_name.split()[0]


def _leads_to(bounds: Bounds, ply: int, rules: Rules) -> str:
    if score := bounds.score:
        moves = moves_to_end(score, ply, rules)
        if score < 0:
            return f"loses in {moves}"
        return "wins at once" if moves == 1 else f"wins in {moves}"
    if bounds.result is not None:
        return {1: "wins", 0: "draws", -1: "loses"}[bounds.result]
    if bounds.low == 0:
        return "at least draws; whether it wins is unknown"
    if bounds.high == 0:
        return "does not win; whether it draws is unknown"
    return "has an unknown result: the solver cannot see that far"


def _describe_cause(cause: Cause, rules: Rules) -> str:
    names, four = rules.column_names, line_word(rules)
    # The answers are forced, so a player needs only the attacker's moves.
    threats = ", then ".join(names[move] for move in cause.line[::2])
    # A bare "in 2" would read as a number of moves.
    wins = f"column {_listed(cause.wins, 'or', rules)}"
    each = f"columns {_listed(cause.wins, 'and', rules)}"
    is_stacked = len(cause.wins) == 1
    two = f"two threats stacked in {wins}" if is_stacked else f"two threats at once, in {each}"
    match cause.kind:
        case "missed_win" if not cause.line:
            return f"misses a win at once in {wins}"
        case "missed_win":
            return f"misses a forced win: column {threats} makes {two}"
        case "missed_block":
            return f"does not block the {four} in {wins}"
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
                f"lets the opponent build a trap, starting in column {names[cause.line[0]]}. "
                f"Best play ends with {two}"
            )
        case "off_centre":
            return (
                f"gives up the centre. Column {names[cause.cells[0][1]]} held the game, "
                f"and its cell is part of more {four}{'es' if four == 'six' else 's'}"
            )
        case "far_threat":
            return f"loses a long fight. With best play, a threat in {wins} decides it"
        case "no_safe_move":
            return (
                "leaves too few safe moves. With best play they run out, and a disc must go "
                f"under the opponent's winning cell in {wins}"
            )


def _listed(columns: Sequence[int], word: str, rules: Rules) -> str:
    names = [rules.column_names[column] for column in columns]
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
