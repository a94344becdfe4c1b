"""Retake docs/screenshot.svg: a game against the minimax bot, on a real server.

Textual's own export needs a web font, which code hosts block, and its block characters then
leave seams. Here blocks become rectangles, and each word is pinned to its cells.
"""

import asyncio
import os
import re
import tempfile
from html import escape
from pathlib import Path

from rich.cells import cell_len

from dropfour_bots.spec import parse_spec
from dropfour_client.local.processes import bot_process, private_server
from dropfour_client.local.running import run
from dropfour_client.tui.app import DropfourApp
from dropfour_client.tui.model import analyst
from dropfour_client.tui.model.account import ServerAccess
from dropfour_client.tui.screens.game import GameScreen
from dropfour_client.tui.screens.lobby import LobbyScreen
from dropfour_client.tui.screens.login import LoginScreen
from dropfour_protocol import Board
from dropfour_protocol.messages import Challenge

SIZE = (120, 36)
PLIES = 18
WIDTH, HEIGHT, MARGIN = 8, 16, 12

# Left, top, width and height of each part of a block character, in eighths of a cell.
BLOCKS = {
    **{glyph: [(0, 8 - n, 8, n)] for n, glyph in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{glyph: [(0, 0, n, 8)] for n, glyph in enumerate("▏▎▍▌▋▊▉", 1)},
    **{glyph: [(n % 2 * 4, n // 2 * 4, 4, 4)] for n, glyph in enumerate("▘▝▖▗")},
    "▀": [(0, 0, 8, 4)],
    "▐": [(4, 0, 4, 8)],
}
# The arms of each line-drawing character: left, right, up and down.
ARMS = dict(
    zip(
        "─│╭╮╰╯┌┐└┘├┤┬┴┼╴╶╵╷",
        "lr ud rd ld ru lu rd ld ru lu rud lud lrd lru lrud l r u d".split(),  # noqa: SIM905
        strict=True,
    )
)
ARM_BOXES = {"l": (0, 4, 5, 0.5), "r": (4, 4, 4, 0.5), "u": (4, 0, 1, 4.5), "d": (4, 4, 1, 4)}
SHAPES = BLOCKS | {glyph: [ARM_BOXES[arm] for arm in arms] for glyph, arms in ARMS.items()}


def to_svg(app: DropfourApp) -> str:
    fills: dict[str, list[str]] = {}
    inks: dict[str, list[str]] = {}
    words = []
    screen = app.screen._compositor.render_full_update(simplify=True)
    for y, strips in enumerate(screen.strips):
        x = 0
        for text, style, _ in (segment for strip in strips for segment in strip):
            paper = style.bgcolor.get_truecolor().hex
            ink = style.color.get_truecolor().hex if style.color else paper
            ink, paper = (paper, ink) if style.reverse else (ink, paper)
            fills.setdefault(paper, []).append(box(x, y, 0, 0, 8 * cell_len(text), 8))
            for word in re.findall("[!-~]+|.", text):
                if word in SHAPES:
                    inks.setdefault(ink, []).extend(box(x, y, *part) for part in SHAPES[word])
                elif word != " ":
                    place = f'x="{x * WIDTH}" y="{y * HEIGHT + 12}"'
                    look = f'fill="{ink}"' + (' font-weight="bold"' if style.bold else "")
                    length = f'textLength="{cell_len(word) * WIDTH}"'
                    words.append(f"<text {place} {length} {look}>{escape(word)}</text>")
                x += cell_len(word)
    width, height = app.size.width * WIDTH + 2 * MARGIN, app.size.height * HEIGHT + 2 * MARGIN
    paths = [
        f'<path fill="{colour}" d="{"".join(boxes)}"/>'
        for colour, boxes in (*fills.items(), *inks.items())
        if boxes
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="13" '
            'font-family="Menlo, DejaVu Sans Mono, Consolas, monospace">',
            "<title>Dropfour in a terminal</title>",
            f'<rect width="100%" height="100%" rx="10" fill="{app.current_theme.surface}"/>',
            f'<g transform="translate({MARGIN} {MARGIN})"><g shape-rendering="crispEdges">',
            *paths,
            "</g>",
            *words,
            "</g></svg>\n",
        ]
    )


def box(x: int, y: int, left: float, top: float, width: float, height: float) -> str:
    across, down = width * WIDTH / 8, height * HEIGHT / 8
    return (
        f"M{(x + left / 8) * WIDTH:g} {(y + top / 8) * HEIGHT:g}h{across:g}v{down:g}h-{across:g}z"
    )


async def until(condition) -> None:
    async with asyncio.timeout(300):
        while not condition():
            await asyncio.sleep(0.05)


async def photograph() -> str:
    spec = parse_spec("minimax:depth=6,ties=first")
    async with (
        private_server() as server,
        bot_process(spec, server.url, name="minimax", token=server.operator_token) as bot,
    ):
        await bot.ready()
        await analyst.review(Board.after([3]))  # Compiles now, and not on the game's clock.
        app = DropfourApp(LoginScreen(ServerAccess(server.url, server.operator_token), "you"))
        async with app.run_test(size=SIZE) as pilot:
            await until(lambda: isinstance(app.screen, LobbyScreen))
            await until(lambda: "minimax" in app.screen.link.standings)
            app.screen.link.ask_for_game(Challenge("minimax"))
            await until(lambda: isinstance(app.screen, GameScreen))
            game, view = app.screen.game, app.screen.board_view
            while True:
                await until(lambda: game.awaits_us and view.is_settled)
                scores = [one and one.score for one in await analyst.columns(game.board)]
                column = max(game.board.open_columns, key=lambda c: (scores[c], -abs(c - 3)))
                if len(game.board.moves) >= PLIES:
                    break
                await pilot.press(str(column + 1))
            x = next(x for x in range(SIZE[0]) if view.column_at(x) == column)
            await pilot.hover(view, offset=(x, 1))
            await pilot.pause(0.5)
            return to_svg(app)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith(("DROPFOUR_", "NO_COLOR"))]:
            del os.environ[name]
        os.environ["DROPFOUR_HOME"] = folder
        Path(__file__).with_suffix(".svg").write_text(run(photograph()), encoding="utf-8")
