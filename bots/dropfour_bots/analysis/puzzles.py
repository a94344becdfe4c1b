"""Setting a puzzle, and playing it out against the best defence."""

from random import Random
from typing import Literal

from msgspec.structs import replace

from dropfour_bots.analysis import generator
from dropfour_bots.analysis.progress import BadProgress, Card, Progress
from dropfour_bots.analysis.values import Values
from dropfour_bots.review import is_exact, moves_to_end, surest_columns
from dropfour_protocol import Board, IllegalMove, parse_moves
from dropfour_protocol.coaching import Cell, GetPuzzle, PlayPuzzle, Puzzle

_MOST_MOVES = 12
# A mistake in the opening is far from the end. Keeping the result this long solves its puzzle.
_MOVES_OF_A_LONG_ONE = 4
_GAMES_SEARCHED_AT_ONCE = 2


def set_puzzle(request: GetPuzzle, values: Values, rng: Random) -> Puzzle:
    """The unfinished puzzle, or else one that is due, or else a new one."""
    rules = values.rules
    progress = Progress.parse(request.progress, rules)
    if request.kept is not None:
        progress = progress.joined_with(Progress.parse(request.kept, rules))
    for game in request.lost:
        Board.after(game.moves, rules)  # Refuses an impossible game before it is kept.
        progress = progress.with_loss(game)
    board = None if request.resume is None else Board.after(request.resume, rules)
    if board and _is_in_puzzle(board, progress):
        return _puzzle(progress, board, values, "open", "Have another go.")

    def fits(card: Card) -> bool:
        """A mistake from a game may be of any depth, so it waits until the level is high enough."""
        board = parse_moves(card.moves, rules=rules)
        if not is_exact(values.search(board)):
            return False  # It waits for a quieter machine.
        return not card.is_own or generator.fits(board, progress.level, values)

    if progress.current is None or progress.is_counted or not fits(progress.current):
        progress = _with_own_mistakes(progress, values)
        due = next(filter(fits, progress.due_cards), None)
        card = due or Card(str(generator.generate(progress.level, values, rng)))
        progress = progress.starting(card)
    board = _start(progress)
    best = values.best(board).low
    only = f"wins, in {moves_to_end(best, len(board.moves), rules)}" if best else "draws"
    task = "play it out" if best else "hold the draw"
    if best and (moves := _moves_to_play(board, values)) < _MOST_MOVES:
        task = f"keep the win for {moves} moves"
    return _puzzle(progress, board, values, "open", f"Only one move {only}. Find it, and {task}.")


def play_puzzle(request: PlayPuzzle, values: Values) -> Puzzle:
    progress = Progress.parse(request.progress, values.rules)
    board = Board.after(request.moves, values.rules)
    start = _start(progress)
    if not _is_in_puzzle(board, progress):
        raise IllegalMove("that position is not part of your current puzzle")
    column = _best_move(board, values) if request.column is None else request.column
    after = board.drop(column)
    if not values.review(board, column).is_judged:
        values.search(board)
    verdict = values.verdict(board, column)
    if request.column is None or verdict.keeps is False:
        progress = progress.counting(solved=False)
    if verdict.keeps is False:
        cells = verdict.cause.cells if verdict.cause else ()
        return _puzzle(progress, board, values, "wrong", verdict.text, cells)
    if verdict.keeps is None:
        text = f"{verdict.text} That is no miss. Try another move."
        return _puzzle(progress, board, values, "open", text)
    if not after.outcome():
        after = after.drop(_best_defence(after, values))
    if _is_solved(start, after, progress.level, values):
        ending = "It will come back later." if progress.is_counted else "Well played."
        return _puzzle(progress.counting(solved=True), after, values, "done", ending)
    return _puzzle(progress, after, values, "open", f"{verdict.text} Keep going.")


def _is_in_puzzle(board: Board, progress: Progress) -> bool:
    if progress.current is None or board.outcome():
        return False
    start = _start(progress)
    return board.moves[: len(start.moves)] == start.moves and board.to_move == start.to_move


def _is_solved(start: Board, board: Board, level: int, values: Values) -> bool:
    if board.outcome() or len(board.moves) - len(start.moves) >= 2 * _moves_to_play(start, values):
        return True
    # An easy save can lead to a draw that only an expert could hold.
    return values.best(start).score == 0 and not generator.fits(board, level, values)


def _moves_to_play(start: Board, values: Values) -> int:
    """Unless the game ends first."""
    best, ply = values.best(start).low, len(start.moves)
    to_end = moves_to_end(best, ply, start.rules) if best else (start.rules.cells - ply + 1) // 2
    return _MOST_MOVES if to_end <= _MOST_MOVES else _MOVES_OF_A_LONG_ONE


def _best_move(board: Board, values: Values) -> int:
    """The one that is proved to give the most, and among equals the most central."""
    return min(surest_columns(values.columns(board)), key=board.rules.centre_first.index)


def _best_defence(board: Board, values: Values) -> int:
    """The longest resistance or, in a drawn game, the move that leaves the fewest good answers."""
    columns = values.keeping_columns(board)
    if values.best(board).score != 0 or len(columns) == 1:
        return _best_move(board, values)

    def share_of_good_answers(column: int) -> float:
        after = board.drop(column)
        return len(values.keeping_columns(after)) / len(after.open_columns)

    return min(columns, key=share_of_good_answers)


def _with_own_mistakes(progress: Progress, values: Values) -> Progress:
    """The latest games first. The others wait, so that no request takes long."""
    for game in progress.lost[-_GAMES_SEARCHED_AT_ONCE:]:
        for board in reversed(generator.from_lost_game(game, values)):
            progress = progress.with_card(Card(str(board), is_own=True))
    return replace(progress, lost=progress.lost[:-_GAMES_SEARCHED_AT_ONCE])


def _start(progress: Progress) -> Board:
    if progress.current is None:
        raise BadProgress("the puzzle progress has no current puzzle; ask for one")
    return parse_moves(progress.current.moves, rules=progress.rules)


def _puzzle(
    progress: Progress,
    board: Board,
    values: Values,
    state: Literal["open", "wrong", "done"],
    text: str,
    cells: tuple[Cell, ...] = (),
) -> Puzzle:
    start, card = _start(progress), progress.current
    assert card is not None
    wins = values.best(start).low > 0
    titles = {
        "open": "Find the win" if wins else "Save the game",
        "wrong": "Not that one",
        "done": "Saved" if not wins else "Won" if board.outcome() else "Still winning",
    }
    return Puzzle(
        progress=str(progress),
        moves=board.moves,
        seat=int(start.to_move),
        goal="win" if wins else "save",
        origin="own" if card.is_own else "again" if card.is_repeat else "new",
        state=state,
        title=titles[state],
        text=text,
        level=progress.level,
        solved=progress.solved,
        is_counted=progress.is_counted,
        cells=cells,
        line=board.winning_plies(),
    )
