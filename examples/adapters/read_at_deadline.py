"""For a course whose students write `play(board, move)` in player.py, and may never return.

It writes its best column so far into `move[0]`, which is read when its time is up. The board is a
list of rows, top row first, with 1 for its own discs, -1 for the other's and 0 for none.

    dropfour tournament submissions --adapter read_at_deadline.py --move-ms 500
"""

import ctypes
import threading

from player import play

from dropfour_bots import Turn


class TimeIsUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def choose(turn: Turn) -> int:
    signs = {None: 0, turn.seat: 1, turn.seat.other: -1}
    board = [[signs[cell] for cell in row] for row in turn.board.grid]
    move, errors = [None], []

    def think() -> None:
        try:
            play(board, move)
        except TimeIsUp:
            pass
        except Exception as error:
            errors.append(error)

    thinker = threading.Thread(target=think, daemon=True)
    thinker.start()
    thinker.join(turn.time_ms / 1000)
    column = move[0]
    if thinker.is_alive():
        # Left running, it would slow the student's later moves.
        thread, signal = ctypes.c_ulong(thinker.ident), ctypes.py_object(TimeIsUp)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, signal)
    if errors:
        raise errors[0]
    return column
