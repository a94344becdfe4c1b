"""What a bot prints, made into a bounded log of harmless lines."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dropfour_bots.isolation import withheld
from dropfour_protocol.safety import printable

GAME_LOG_BYTES = 64 * 1024
WHOLE_LOG_BYTES = 1024 * 1024
_LAST_WORDS_BYTES = 4096
_MOST_SINGLE_NOTES = 50


def to_standard_error(line: str) -> None:
    with suppress(OSError):
        print(line, file=sys.stderr, flush=True)


class Output:
    """Passes lines, without their endings, to `log` until a cap is reached.

    The folder that a bot was `copied_to` is left out of paths, since its author does not know it.
    A `heading` is logged before the next line that the bot prints. Set `prints` to send what the
    bot says elsewhere than our own words.
    """

    def __init__(self, label: str, log: Callable[[str], None], *, copied_to: Path | None) -> None:
        self.heading = ""
        self.prints = log
        self._label = label
        self._prefix = f"{copied_to}{os.sep}" if copied_to else ""
        self._log = log
        self._whole_room = WHOLE_LOG_BYTES
        self._game_room = GAME_LOG_BYTES
        self._unfinished = b""
        self._latest = b""
        self._noted: set[str] = set()

    @property
    def was_denied_solver(self) -> bool:
        return withheld.DENIAL in self._noted

    def write(self, data: bytes, *, is_ours: bool = False) -> None:
        """What `is_ours` is capped like the rest, since the bot can cause it at will."""
        log = self._log if is_ours else self.prints
        if withheld.DENIAL.encode() in data:  # The bot's own process has noted it.
            self._noted.add(withheld.DENIAL)
        self._latest = (self._latest + data)[-_LAST_WORDS_BYTES:]
        room = min(self._game_room, self._whole_room)
        if not room:
            return
        if data and self.heading:
            self._say(self.heading, log)
            self.heading = ""
        kept = data[:room]
        self._game_room -= len(kept)
        self._whole_room -= len(kept)
        *lines, self._unfinished = (self._unfinished + kept).split(b"\n")
        for line in lines:
            log(self._as_text(line))
        if not self._whole_room:
            self._say(
                f"{self._label} has printed {WHOLE_LOG_BYTES >> 20} MB; no more is logged", log
            )
        elif not self._game_room:
            self._say(
                f"{self._label} has printed {GAME_LOG_BYTES >> 10} KB; cut until next game", log
            )

    def note(self, text: str) -> None:
        """Log words of our own, which the caps don't stop."""
        self._say(text, self._log)

    def note_once(self, text: str) -> None:
        """For what the bot can cause at will, in any number."""
        if text not in self._noted and len(self._noted) < _MOST_SINGLE_NOTES:
            self._noted.add(text)
            self.note(" ".join(text.split("\n")))

    def flush(self) -> None:
        if self._unfinished:
            self.prints(self._as_text(self._unfinished))
            self._unfinished = b""

    def next_game(self) -> None:
        self.flush()
        self._game_room = GAME_LOG_BYTES
        self._latest = b""

    def last_words(self) -> str:
        """The end of this game's output, whether or not the log had room for it."""
        return self._as_text(self._latest).strip()

    def tidy(self, text: str) -> str:
        return printable(text.replace(self._prefix, ""))

    def _say(self, text: str, log: Callable[[str], None]) -> None:
        self.flush()
        for line in self.tidy(text).split("\n"):
            log(line)

    def _as_text(self, data: bytes) -> str:
        return self.tidy(data.decode(errors="replace").replace("\r\n", "\n").removesuffix("\r"))
