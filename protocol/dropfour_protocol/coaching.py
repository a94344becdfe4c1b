"""The messages of analysis, puzzles, hints and take-backs. See docs/reference/protocol*.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dropfour_protocol.messages import Error, GameId, SeatNumber, ToPlayer, ToServer
from dropfour_protocol.rules import LONGEST_SIDE, MOST_CELLS

MOST_LOST_GAMES = 10
LONGEST_PROGRESS = 16_384

Column = Annotated[int, Meta(ge=0, lt=LONGEST_SIDE)]
Moves = Annotated[tuple[Column, ...], Meta(max_length=MOST_CELLS)]
ProgressText = Annotated[str, Meta(max_length=LONGEST_PROGRESS)]
Cell = tuple[int, int]  # Row and column, with row 0 at the top.
CauseKind = Literal[
    "missed_win",
    "missed_block",
    "two_wins",
    "under_win",
    "double_threat",
    "forced_line",
    "wasted_threat",
    "trap",
    "no_safe_move",
    "off_centre",
    "far_threat",
]


class Cause(Struct, frozen=True, gc=False):
    """Why a move fails, as the board shows it. `line` is the play that proves it."""

    kind: CauseKind
    line: tuple[int, ...]
    wins: tuple[int, ...]  # The columns in which the line's last move could win.
    cells: tuple[Cell, ...]
    play: tuple[int, ...] = ()  # The whole demonstration, from the position before the move.


class Verdict(Struct, frozen=True, gc=False):
    """What one move is worth to its player. It `keeps` the result if no other has a better one.

    Off the standard board, `score` and `keeps` are None where they are not proved.
    """

    score: int | None
    label: str
    keeps: bool | None
    text: str
    cause: Cause | None = None
    is_slip: bool = False  # It changes the result, or it has a cause and another move was better.
    bounds: tuple[int, int] | None = None  # With no `score`, the least and the most that it can be.


class Lesson(Struct, frozen=True, gc=False):
    """The moment of a game that one side can learn most from: its move after `ply` discs."""

    ply: int
    task: str  # It does not give the answer away. It is empty if no move was better.
    advice: str
    deciding: int | None  # The ply of the side's last mistake, if it made one.


# Analysis


class Analyse(ToServer, tag="analyse"):
    moves: Moves = ()
    review: bool = False
    opening: Annotated[int, Meta(ge=0, le=MOST_CELLS)] = 0  # These first moves hold no lesson.
    quick: bool = False  # Off the standard board, only what is proved in a moment.


class Analysis(ToPlayer, tag="analysis"):
    moves: tuple[int, ...]
    columns: tuple[Verdict | None, ...]  # Empty once the game is over.
    best_line: tuple[int, ...]
    text: str
    played: tuple[Verdict, ...] = ()  # One for each of the moves, if a review was asked for.
    line: tuple[int, ...] = ()  # Which of the moves make the winning line.
    lessons: tuple[Lesson | None, ...] = ()  # One for each seat, if a review was asked for.


class ReadPosition(ToServer, tag="read_position"):
    """Analyse whatever a person pasted: moves, a link or a grid."""

    text: Annotated[str, Meta(max_length=2_000)]


class Moved(ToPlayer, tag="moves"):
    moves: tuple[int, ...]


# Puzzles


class LostGame(Struct, frozen=True, gc=False):
    moves: Moves
    seat: SeatNumber
    opening: Annotated[int, Meta(ge=0, le=MOST_CELLS)] = 0


class GetPuzzle(ToServer, tag="get_puzzle"):
    progress: ProgressText = ""
    lost: Annotated[tuple[LostGame, ...], Meta(max_length=MOST_LOST_GAMES)] = ()
    resume: Moves | None = None  # A position of the current puzzle, to go on from after a miss.
    kept: ProgressText | None = None  # The account's progress, to be joined with this device's.


class PlayPuzzle(ToServer, tag="play_puzzle"):
    """Play `column` after `moves`. With none, be shown the answer, which counts as a miss."""

    progress: ProgressText
    moves: Moves
    column: Column | None = None


class Puzzle(ToPlayer, tag="puzzle"):
    progress: str
    moves: tuple[int, ...]
    seat: int
    goal: Literal["win", "save"]
    origin: Literal["new", "own", "again"]
    state: Literal["open", "wrong", "done"]
    title: str
    text: str
    level: int
    solved: int
    is_counted: bool  # As solved or as missed, so `get_puzzle` gives another.
    cells: tuple[Cell, ...] = ()
    line: tuple[int, ...] = ()


class GetProgress(ToServer, tag="get_progress"):
    pass


class KeptProgress(ToPlayer, tag="progress"):
    """What the person last asked the server to keep, from any device. At first it is empty."""

    progress: str


class KeepProgress(ToServer, tag="keep_progress"):
    progress: ProgressText


# The analysis process

Question = Analyse | ReadPosition | GetPuzzle | PlayPuzzle
Answer = Analysis | Moved | Puzzle | Error


class TakeJobs(ToServer, tag="take_jobs"):
    pass


class AnalysisJob(ToPlayer, tag="job"):
    question: Question


class JobDone(ToServer, tag="job_done"):
    answer: Answer


# At the board


class GetHint(ToServer, tag="get_hint"):
    game: GameId


class Hint(ToPlayer, tag="hint"):
    """Both players get it, if both are people."""

    game: str
    analysis: Analysis


class TakeBack(ToServer, tag="take_back"):
    game: GameId
    ply: int | None = None  # That of the move to undo, so that a repeat undoes no other.


class AnswerTakeBack(ToServer, tag="answer_take_back"):
    game: GameId
    agree: bool


class TakeBackNews(ToPlayer, tag="take_back_news"):
    """`seat` asked. `moves` is the game as it now stands."""

    game: str
    seat: int
    state: Literal["asked", "declined", "done"]
    moves: tuple[int, ...]


class Abort(ToServer, tag="abort"):
    """Leave a game before one's first disc, with no result."""

    game: GameId
