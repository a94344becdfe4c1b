"""The client's sentences about games."""

import math
from pathlib import Path

from dropfour_bots.review import MoveReview, Review
from dropfour_client.display.words import (
    MARKS,
    describe_ending,
    describe_loss,
    describe_rating,
    either,
    one_line,
    result_word,
)
from dropfour_client.tui.model.game import GameView
from dropfour_protocol import Rules
from dropfour_protocol import messages as wire
from dropfour_protocol.board import FORFEITS, SEATS

_UNCHANGED = {
    "repeat": "a repeat of an earlier game",
    "void": "a player's games are void",
    "expected": "the result was expected",
}


def describe_no_solver(rules: Rules) -> str:
    return f"Hints and reviews need the solver, which knows only {Rules()}, not {rules}."


def sentence(text: str) -> str:
    """An error's text, to stand alone. Its first word may be a name, so the case is kept."""
    return one_line(text).rstrip(".") + "."


def describe_turn(game: GameView) -> str:
    mover = game.board.to_move
    return "Your move" if game.seats == (mover,) else f"{one_line(game.players[mover])} to move"


def describe_result(game: GameView, end: wire.End) -> tuple[str, str]:
    """Who won, and why."""
    why = one_line(describe_ending(end.reason, game.rules)).capitalize()
    if end.winner is None:
        return "No result" if end.reason == "aborted" else "A draw", why
    winner = SEATS[end.winner]
    loser = "You" if game.seats == (winner.other,) else one_line(game.players[winner.other])
    why = describe_loss(loser, end.reason) or why
    return "You win" if game.seats == (winner,) else f"{one_line(game.players[winner])} wins", why


def describe_wish(game: GameView) -> str:
    if (wish := game.wish) is None:
        return ""
    if wish.state == "done":
        return "The move was taken back."
    if wish.seat in game.seats:
        return "You asked for a take-back." if wish.state == "asked" else "No take-back, they say."
    return "They ask to take a move back: y allows it, x refuses." if wish.state == "asked" else ""


def point_to_log(end: wire.End, log: Path | None) -> str:
    """Whoever plays their own bot wants to know why it broke."""
    return f"The bot's log is {log}" if log and end.reason in FORFEITS else ""


def describe_rating_change(rating: wire.Rating) -> str:
    if rating.before is None:
        return f"First rating {describe_rating(rating)}"
    if why := _UNCHANGED.get(rating.unchanged or ""):
        return f"Rating unchanged: {why}"
    return f"Rating {describe_rating(rating)} ({rating.after - rating.before:+})"


def describe_clock(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f}"
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"


def describe_offer(offer: wire.Offer) -> str:
    terms = ["rated" if offer.rated else "unrated", f"as {MARKS[offer.seat]}"]
    if offer.move_ms is not None:
        bank = f" + {describe_clock(offer.bank_ms / 1000)}" if offer.bank_ms else ""
        terms.append(f"{offer.move_ms / 1000:g} s{bank}")
    if offer.moves:
        terms.append(f"from a position of {len(offer.moves)} discs")
    return ", ".join(terms)


def describe_hint(scores: list[int | None]) -> str:
    best = max(score for score in scores if score is not None)
    columns = either([column for column, score in enumerate(scores) if score == best])
    return f"Best is {columns}: {_result(best)} with perfect play."


def describe_move(move: MoveReview) -> str:
    played, best = move.score, move.best_score
    start = f"{MARKS[move.seat]} plays {move.column + 1}"
    instead = f"Best was {either(move.best_columns)}."
    if move.is_given:
        return f"{start}, as the opening was given."
    if move.is_blunder:
        return f"{start}, and turns {_result(best)} into {_result(played)}. {instead}"
    if played == best:
        return f"{start}, a best move. It is {_result(played)}."
    return f"{start}, still {_result(played)}. {instead}"


def describe_costliest(move: MoveReview) -> str:
    mark = MARKS[move.seat]
    return f"{_lost(mark)} It plays {move.column + 1}; best was {either(move.best_columns)}."


def describe_no_blunders(review: Review) -> str:
    lost = [MARKS[seat] for seat in SEATS if review.was_always_lost(seat)]
    return _lost(lost[0]) if lost else "No move changed the result."


def _lost(mark: str) -> str:
    return f"{mark} was lost from the start against best play."


def _result(score: int) -> str:
    return f"a {result_word(score)}"
