"""Telling a bot's author why it forfeited."""

import textwrap
from collections.abc import Callable
from pathlib import Path

from dropfour_bots.spec import Spec
from dropfour_client.display.words import describe_ending
from dropfour_client.lab.match.tally import Played
from dropfour_client.local.logs import log_path
from dropfour_protocol import format_moves
from dropfour_protocol.names import nearest_name
from dropfour_protocol.safety import printable


def log_paths(command: str, a: Spec, b: Spec) -> tuple[Path, Path]:
    """Where the two bots' output goes."""
    return (
        log_path(f"{command}-A-{nearest_name(a.label)}"),
        log_path(f"{command}-B-{nearest_name(b.label)}"),
    )


class Forfeits:
    """Logs every forfeit, and explains each bot's first of each kind.

    With the `options` that `think` needs, each also has the command that asks for its move again.
    """

    def __init__(
        self, logs: tuple[Path, Path], say: Callable[[str], None], options: str = ""
    ) -> None:
        self._options = options
        self._logs = logs
        self._say = say
        self._kinds_seen: set[tuple[int, str]] = set()

    def add(self, game: Played) -> None:
        side, record = game.forfeiter, game.record
        if side is None:
            return
        story = (
            f"{record.players[game.seat(side)]} forfeited game {game.number + 1}: "
            f"{describe_ending(record.reason, record.rules)} "
            f"(position {format_moves(record.moves, record.rules) or 'empty'})\n"
        )
        story += textwrap.indent(f"{game.fault.describe()}\n", "    ") if game.fault else ""
        if self._options and game.seed is not None:
            position = format_moves(record.moves, record.rules) or "-"
            again = f"{position} --game-seed {game.seed} --opening {record.opening} {self._options}"
            story += f"    To ask again: dropfour think BOT {again}\n"
        with self._logs[side].open("a", encoding="utf-8") as log:
            log.write(printable(story))
        if (side, record.reason) not in self._kinds_seen:
            self._kinds_seen.add((side, record.reason))
            self._say(printable(f"{story}    Its log is {self._logs[side]}"))
