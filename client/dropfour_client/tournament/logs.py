"""A log for each entrant, written for its author."""

import os
import re
import textwrap
import zlib
from collections import Counter
from collections.abc import Iterable, Set
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dropfour_bots.faults import Fault
from dropfour_bots.isolation.programs import storable
from dropfour_client.display.words import describe_ending
from dropfour_client.tournament.model import UNPLAYED, Entry, PlayedGame
from dropfour_client.tournament.wording import FLAGS
from dropfour_client.tournament.worker.messages import Checked, GameReport
from dropfour_protocol import Rules, format_moves
from dropfour_protocol.names import name_key, nearest_name
from dropfour_protocol.safety import printable

LOG_MB = 1

_FOLDER = "logs"
_VERBS = {1.0: "Won", 0.5: "Drew", 0.0: "Lost"}
_HEADING = re.compile(r"^(?:Won|Drew|Lost) against .*, (playing (?:first|second): .*)\n", re.M)
_WHOSE = re.compile(r"^(?:Entry|From): .*\n", re.M)


class Output(NamedTuple):
    """A log with nobody's name: how the entry loaded, and what is under each game's `story`."""

    loading: str
    games: dict[str, str]


def read_log(path: Path) -> Output:
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    loading, *rest = _HEADING.split(text)
    details = (textwrap.dedent(details).strip("\n") for details in rest[1::2])
    return Output(_WHOSE.sub("", loading).strip(), dict(zip(rest[::2], details, strict=True)))


def story(game: PlayedGame, seat: int, rules: Rules) -> str:
    """What a log says of a game, after the opponent's name."""
    ending = "not played" if game.reason == UNPLAYED else describe_ending(game.reason, rules)
    seed = "" if game.seed is None else f"; --game-seed {game.seed} --opening {game.opening}"
    moves = format_moves(game.moves, rules) or "-"
    return f"playing {('first', 'second')[seat]}: {ending} (moves {moves}){seed}"


def without_seeds(log: str) -> str:
    """For a student who may hand in again, and would then meet the same dice."""
    return re.sub(r"; --game-seed .*", "", log)


def log_names(entries: Iterable[Entry]) -> dict[str, str]:
    """Each entrant's log, from the results' folder."""
    stems = file_stems(entry.name for entry in entries)
    return {name: f"{_FOLDER}/{stem}.log" for name, stem in stems.items()}


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """For each name, one that any file system takes, and tells from the others."""
    plain = {name: storable(nearest_name(name).lstrip(".-")) for name in names}
    counts = Counter(map(name_key, plain.values()))
    return {
        name: stem
        if stem == name and counts[name_key(stem)] == 1
        else f"{stem}-{zlib.crc32(name.encode()):08x}"
        for name, stem in plain.items()
    }


class Logs:
    """Past LOG_MB, a log is given results and the first line of each fault, and no more."""

    def __init__(
        self, folder: Path, entries: Iterable[Entry], rules: Rules, *, kept: Set[str]
    ) -> None:
        self._rules = rules
        self._paths = {name: folder / log for name, log in log_names(entries).items()}
        (folder / _FOLDER).mkdir(0o700, exist_ok=True)
        for stale in set((folder / _FOLDER).glob("*.log")) - {self._paths[name] for name in kept}:
            stale.unlink()

    def add_check(self, entry: Entry, checked: Checked) -> None:
        check = checked.check
        lines = [f"Entry: {entry.name}", f"From: {entry.source}"]
        lines += [f"Runs as: {entry.kind} {entry.target}".rstrip()] if entry.kind else []
        lines += filter(None, [entry.remark, check.advice])
        fault = check.fault and f"Broken: {check.fault.describe(FLAGS)}"
        lines += [fault or f"Loaded in {check.load_ms:g} ms"]
        self._write(entry.name, "\n".join(lines), checked.printed)

    def add_game(self, played: GameReport) -> None:
        game = played.game
        for seat, name in enumerate(game.players):
            result = f"{_VERBS[game.points(seat)]} against {game.players[1 - seat]}"
            heading = f"{result}, {story(game, seat, self._rules)}"
            fault = played.fault if game.is_forfeited_by(seat) else None
            self._write(name, heading, played.printed[seat], fault)

    def _write(self, name: str, heading: str, printed: str, fault: Fault | None = None) -> None:
        with open(self._paths[name], "ab", opener=partial(os.open, mode=0o600)) as file:
            room = (LOG_MB << 20) - file.tell()
            if room > 0:
                details = printed + (fault.describe(FLAGS) if fault else "")
            else:
                details = fault.headline(FLAGS) if fault else ""
            text = f"{heading}\n{textwrap.indent(details, '    ')}".rstrip("\n") + "\n"
            data = (text if heading.isprintable() and not details else printable(text)).encode()
            file.write(data)
            if 0 < room <= len(data):
                file.write(f"This log has reached {LOG_MB} MB; no more output is kept.\n".encode())
