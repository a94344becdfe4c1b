"""A game in a notebook: the browser's board where scripts run, and text where they do not."""

import json
from html import escape
from pathlib import Path

import msgspec

import dropfour_client
from dropfour_client.display.linking import linked
from dropfour_client.display.thoughts import has_reports
from dropfour_protocol import Board
from dropfour_protocol.thoughts import Thoughts

_SHARED = Path(dropfour_client.__file__).parent / "web" / "shared"
_HERE = Path(__file__).parent
_STYLES = (_SHARED / "base.css", _SHARED / "board.css", _HERE / "inline.css")
_SWAP = "this.hidden=false;this.previousElementSibling.hidden=true"


def replay_html(
    board: Board, players: tuple[str, str], opening: int, thoughts: Thoughts, ending: str, text: str
) -> str:
    """A frame keeps our styles and the notebook's apart. It is hidden until a script shows it."""
    game = {
        "rules": msgspec.to_builtins(board.rules),
        "moves": board.moves,
        "line": board.winning_plies(),
        "players": players,
        "opening": opening,
        "ending": ending,
        "thoughts": msgspec.to_builtins(thoughts),
    }
    height = 440 if has_reports(thoughts) else 340
    style = "".join(path.read_text(encoding="utf-8") for path in _STYLES)
    page = (
        f'<!doctype html><style>{style}</style><main data-game="{escape(json.dumps(game))}"></main>'
        f'<script type="module">{linked(_HERE / "inline.js")}</script>'
    )
    return (
        f'<div><pre>{escape(text)}</pre><iframe hidden title="Replay" sandbox="allow-scripts" '
        f'width="660" height="{height}" style="border:0;max-width:100%" onload="{_SWAP}" '
        f'srcdoc="{escape(page)}"></iframe></div>'
    )
