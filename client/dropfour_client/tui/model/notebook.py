"""What a person keeps in the data folder: puzzle progress, and games that they chose to save."""

import time
from contextlib import suppress
from pathlib import Path

from dropfour_bots.analysis.progress import BadProgress, Progress
from dropfour_client.display.words import one_line
from dropfour_client.tui.model.game import GameView
from dropfour_protocol import Board, DropfourError, Rules
from dropfour_protocol.coaching import LostGame
from dropfour_protocol.files import home, read_text, replacing


def load_progress(rules: Rules) -> Progress:
    path = _progress_path(rules)
    try:
        return Progress.parse(read_text(path, limit_mb=1) if path.exists() else "", rules)
    except BadProgress as error:
        raise BadProgress(f"{error}; to start afresh, move {path} away") from None


def save_progress(text: str, rules: Rules) -> None:
    with replacing(_progress_path(rules)) as file:
        file.write(f"{text}\n".encode())


def _progress_path(rules: Rules) -> Path:
    return home() / rules.file_name("puzzles.json")


def note_loss(game: GameView) -> None:
    """A file that cannot be used is left alone. The puzzle screen says what is wrong with it."""
    end = game.end
    if end and end.winner is not None and game.seats == (1 - end.winner,):
        lost = LostGame(end.moves, 0 if end.winner else 1, game.opening)
        with suppress(DropfourError):
            save_progress(str(load_progress(game.rules).with_loss(lost)), game.rules)


def save_position(board: Board, players: tuple[str, str]) -> Path:
    """Add a line to a file that `review` and `analyse` read."""
    path = home() / board.rules.file_name("saved-games.txt")
    earlier = read_text(path, limit_mb=16).splitlines() if path.exists() else []
    line = f"{str(board) or '-'}  # {one_line(' v '.join(players))}, {time.strftime('%Y-%m-%d')}"
    if line not in earlier:
        with replacing(path) as file:
            file.write("".join(f"{text}\n" for text in (*earlier, line)).encode())
    return path
