"""Telling a bot's author why it forfeited."""

import re
import textwrap
from collections.abc import Callable
from pathlib import Path

from dropfour_bots.spec import Spec
from dropfour_client.display.words import describe_ending
from dropfour_client.lab.tally import Played
from dropfour_client.local.processes import log_path
from dropfour_protocol import Reason, format_moves
from dropfour_protocol.names import nearest_name
from dropfour_protocol.safety import printable

_MOST_LINES = 25
_LONGEST_LINE = 200
_SEARCHED_BYTES = 4 << 20
_NEXT_ENTRY = re.compile(r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d ", re.MULTILINE)


def log_paths(command: str, a: Spec, b: Spec) -> tuple[Path, Path]:
    """Where the two bots' output goes."""
    return (
        log_path(f"{command}-A-{nearest_name(a.label)}"),
        log_path(f"{command}-B-{nearest_name(b.label)}"),
    )


class Forfeits:
    """Explains each bot's first forfeit of each kind. The rest are in its log."""

    def __init__(self, logs: tuple[Path, Path], say: Callable[[str], None]) -> None:
        self._logs = logs
        self._say = say
        self._kinds_seen: set[tuple[int, str]] = set()
        self._waiting: tuple[Played, int] | None = None

    def add(self, game: Played) -> None:
        self.flush()
        side, reason = game.forfeiter, game.record.reason
        if side is not None and (side, reason) not in self._kinds_seen:
            self._kinds_seen.add((side, reason))
            self._waiting = game, side
            # The server calls time before the runner gives up and logs where the bot was stuck.
            if reason != Reason.TIMEOUT:
                self.flush()

    def flush(self) -> None:
        if self._waiting is None:
            return
        (game, side), self._waiting = self._waiting, None
        record = game.record
        heading = (
            f"{record.players[game.seat(side)]} forfeited game {game.number + 1}: "
            f"{describe_ending(record.reason)} (position {format_moves(record.moves) or 'empty'})"
        )
        details = [*self._entry(side, record.game), f"Its log is {self._logs[side]}"]
        self._say(heading + "\n" + textwrap.indent(printable("\n".join(details)), "    "))

    def _entry(self, side: int, game: str) -> list[str]:
        """What the runner logged on giving up the game, if it did."""
        try:
            with self._logs[side].open("rb") as log:
                log.seek(max(0, log.seek(0, 2) - _SEARCHED_BYTES))
                text = log.read(_SEARCHED_BYTES).decode(errors="replace")
        except OSError:
            return []
        entry = text.partition(f"Game {game} is lost as ")[2].partition(": ")[2]
        lines = _NEXT_ENTRY.split(entry, maxsplit=1)[0].strip().splitlines()
        if len(lines) > _MOST_LINES:
            lines = [lines[0], "  ...", *lines[2 - _MOST_LINES :]]
        return [line[:_LONGEST_LINE] for line in lines]
