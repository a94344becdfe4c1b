"""The client's sentences about games."""

import math
import re
from pathlib import Path

from dropfour_bots.analysis.sentences import result_word
from dropfour_bots.analysis.values import bounds_of
from dropfour_bots.review import Review
from dropfour_client.display.words import (
    MARKS,
    describe_ending,
    describe_loss,
    describe_rating,
    one_line,
)
from dropfour_client.tui.model.game import GameView
from dropfour_protocol import messages as wire
from dropfour_protocol.board import FORFEITS, SEATS
from dropfour_protocol.coaching import Verdict

_UNCHANGED = {
    "repeat": "a repeat of an earlier game",
    "void": "a player's games are void",
    "expected": "the result was expected",
}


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


def describe_score(game: GameView) -> str:
    """The running score, from the second game of a run."""
    if (score := game.score) is None:
        return ""
    seat = game.seats[0] if len(game.seats) == 1 else SEATS[score[1] > score[0]]
    own, other = score[seat], score[seat.other]
    points = "-".join(re.sub(r"(^0)?\.5$", "½", f"{one:g}") for one in (own, other))
    if own == other:
        return f"Level at {points}"
    if len(game.seats) == 1:
        return f"You {'lead' if own > other else 'trail'} {points}"
    return f"{one_line(game.players[seat])} leads {points}"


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


def describe_attempt(verdict: Verdict) -> str:
    """For a second try that is no slip. Only what is proved is praised."""
    if not verdict.keeps:
        return "Nothing is known against that"
    worth = bounds_of(verdict)
    return "That holds out longer" if worth.high < 0 else f"That keeps the {result_word(worth)}"


def describe_faultless(review: Review) -> str:
    """For a game with no mistake. A side that was lost throughout could make none."""
    if lost := [MARKS[seat] for seat in SEATS if review.was_always_lost(seat)]:
        return f"{lost[0]} was lost from the start against best play."
    if any(map(review.unknown, SEATS)):
        return "No move is known to have changed the result."
    return "No move changed the result."
