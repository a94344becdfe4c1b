"""The environments' `render`."""

import numpy as np
from numpy.typing import NDArray

from dropfour_protocol import Board, DropfourError, draw_board

_MODES = ["ansi", "human", "rgb_array"]
RENDERING = {"render_modes": _MODES, "render_fps": 2}
SCALING = 9

# Even, since video encoders refuse a picture with an odd side.
_PIXELS_A_CELL = 10
_DISC_RADIUS = 0.42
_FRAME = (30, 80, 190)
_COLOURS = {None: (245, 245, 245), 0: (220, 45, 45), 1: (250, 200, 30)}

Rendered = str | NDArray[np.uint8] | None


def read_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in _MODES:
        raise DropfourError(
            f"render_mode must be 'ansi', 'human', 'rgb_array' or None, not {mode!r}"
        )
    return mode


def rendered(board: Board, mode: str | None, scaling: int = SCALING) -> Rendered:
    """What `render` returns. For a human, it prints."""
    if mode == "rgb_array":
        return _picture(board, _PIXELS_A_CELL * scaling)
    if mode == "human":
        print(draw_board(board))
    return draw_board(board) if mode == "ansi" else None


def _picture(board: Board, side: int) -> NDArray[np.uint8]:
    offsets = np.arange(side) - (side - 1) / 2
    # The share of each pixel that the disc covers, which smooths its edge.
    cover = np.clip(_DISC_RADIUS * side - np.hypot(offsets, offsets[:, None]), 0, 1)[..., None]
    tiles = {
        owner: (cover * colour + (1 - cover) * _FRAME).round().astype(np.uint8)
        for owner, colour in _COLOURS.items()
    }
    return np.vstack([np.hstack([tiles[owner] for owner in row]) for row in board.grid])
