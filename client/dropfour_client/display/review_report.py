"""A game's review, for people and for programs."""

from collections.abc import Iterator

import msgspec

from dropfour_bots.analysis.sentences import UNKNOWN, describe_cost, describe_score
from dropfour_bots.review import MoveReview, Review, is_exact
from dropfour_client.display.thoughts import brief, figures, has_reports
from dropfour_client.display.words import MARKS, counted, describe_accuracy, one_line
from dropfour_client.formats.saved_games import SavedGame
from dropfour_protocol import Board, Seat, draw_board
from dropfour_protocol.board import SEATS

_PARTIAL = (
    f"A bare win or loss is proved, but not how soon. {UNKNOWN} is unknown; --seconds looks longer."
)


def review_as_json(game: SavedGame, review: Review) -> dict[str, object]:
    keys = ("ply", "seat", "column", "scores", "best_columns", "is_blunder", "is_given", "keeps")
    return {
        "game": game.game,
        "players": game.players,
        "accuracy": [review.accuracy(seat) for seat in SEATS],
        "plies": [
            {key: getattr(move, key) for key in keys} | {"bounds": move.columns}
            for move in review.moves
        ],
        "rules": msgspec.to_builtins(game.rules),
    } | ({"thoughts": msgspec.to_builtins(game.thoughts)} if game.thoughts else {})


def describe_review(game: SavedGame, review: Review) -> str:
    board = game.board
    title = f"Game {one_line(game.game)}: " if game.game else ""
    columns = "".join(f"{name:>5} " for name in game.rules.column_names)
    is_partial = not all(is_exact(move.columns) for move in review.moves)
    return "\n".join(
        [
            f"{title}{str(board) or 'no moves'}",
            draw_board(board),
            "",
            "W3 wins and L3 loses in 3 moves, for the mover. [ ] marks the move played.",
            *[_PARTIAL] * is_partial,
            f"Move   {columns}".rstrip(),
            *(row for move in review.moves for row in (_row(move, review), *_thought(game, move))),
            "",
            *(_describe_side(game, review, seat) for seat in SEATS),
            *_first_wrong(game, review),
        ]
    )


def _row(move: MoveReview, review: Review) -> str:
    cells = [describe_score(one, move.ply, move.rules) if one else "-" for one in move.columns]
    row = "".join(
        f"[{cell}]".rjust(6) if column == move.column else f"{cell:>5} "
        for column, cell in enumerate(cells)
    )
    cost = describe_cost(move) if move.is_given or move.is_blunder else ""
    if move == review.costliest:
        cost = f"gave away most: {describe_cost(move)}"
    return f"{_number(move):>3} {MARKS[move.seat]}  {row}  {cost}".rstrip()


def _thought(game: SavedGame, move: MoveReview) -> Iterator[str]:
    """The bot's own numbers, under the exact ones."""
    if (thought := game.thoughts[move.ply] if game.thoughts else None) and thought.is_reported:
        row = "".join(f"{'' if one is None else brief(one, 5):>5} " for one in thought.columns)
        yield f"  said {row:{6 * game.rules.columns}}  {figures(thought, game.rules)}"
        if thought.text:
            yield f"         {one_line(thought.text)}"


def _first_wrong(game: SavedGame, review: Review) -> Iterator[str]:
    """Each as a line for a file of positions."""
    for seat in SEATS:
        if has_reports(game.thoughts[seat::2]) and (move := review.first_wrong(seat)):
            position = str(Board.after(game.moves[: move.ply], game.rules)) or "-"
            yield f"{position}  # {MARKS[seat]} was first wrong here, at move {_number(move)}"


def _describe_side(game: SavedGame, review: Review, seat: Seat) -> str:
    name = one_line(game.players[seat]) if game.players else f"{seat.name.lower()} player"
    return (
        f"{MARKS[seat]} {name}: {describe_accuracy(review.accuracy(seat))}; {_story(review, seat)}"
    )


def _story(review: Review, seat: Seat) -> str:
    if review.was_always_lost(seat):
        start = "the given opening" if review.moves[0].is_given else "the start"
        story = f"lost from {start} against best play"
        if move := review.costliest:
            best, played = (
                describe_score(b, move.ply, move.rules) for b in (move.best, move.played)
            )
            story += f"; move {_number(move)} gave away most ({best} to {played})"
        return story
    blunders = [str(_number(m)) for m in review.moves if m.seat is seat and m.is_blunder]
    where = f"move{'s' * (len(blunders) > 1)} {', '.join(blunders)}" if blunders else "no move"
    if unknown := review.unknown(seat):
        verb = "changed" if blunders else "is known to have changed"
        return f"{where} {verb} the result; {counted(unknown, 'move')} unknown"
    return f"{where} changed the result"


def _number(move: MoveReview) -> int:
    """Each side counts its own moves, as the values and the terminal's list do."""
    return move.ply // 2 + 1
