"""The record from which a tournament resumes: its plan, then checks, games and answers."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from dropfour_bots.faults import Fault
from dropfour_bots.submissions.items import JOURNAL
from dropfour_client.tournament.model import Check, Plan, PlayedGame, Record, TournamentError
from dropfour_protocol.files import FileError, FileInUse, FileLock, replacing

_PLACE = re.compile(r'^ *File "(?:.*/)?(.*)", line (\d+)', re.MULTILINE)
_decode = msgspec.json.Decoder(Record).decode


class Journal:
    """Get one from `open_journal`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / JOURNAL

    def plan(self) -> Plan | None:
        try:
            with self._path.open("rb") as file:
                plan = msgspec.json.decode(file.readline(), type=Plan)
            if plan.format == 1:
                return plan
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, UnicodeError):
            pass
        raise TournamentError(
            f"{self._path} is damaged, or is from a later Dropfour; start again with --restart"
        )

    def records(self) -> Iterator[Record]:
        """A line that a kill or a power cut has torn is passed over, and so is played again."""
        with self._path.open("rb") as file:
            for line in file:
                with suppress(msgspec.DecodeError, UnicodeError):
                    yield _upgraded(_decode(line))

    def games(self, is_wanted: Callable[[PlayedGame], bool] | None = None) -> Iterable[PlayedGame]:
        return _Games(self, is_wanted)

    def keep_copy(self) -> None:
        if self._path.exists():
            copy = replacing(self._path.with_suffix(".old.jsonl"), private=True)
            with copy as new, self._path.open("rb") as file:
                shutil.copyfileobj(file, new)

    def rewrite(self, plan: Plan, records: Iterable[Record] = ()) -> None:
        with replacing(self._path, private=True) as file:
            file.write(msgspec.json.encode(plan) + b"\n")
            file.writelines(msgspec.json.encode(record) + b"\n" for record in records)

    def add(self, record: Record) -> None:
        with self._path.open("ab") as file:
            file.write(msgspec.json.encode(record) + b"\n")


class _Games:
    """Read from the file on each pass, since there may be millions."""

    def __init__(self, journal: Journal, is_wanted: Callable[[PlayedGame], bool] | None) -> None:
        self._journal = journal
        self._is_wanted = is_wanted

    def __iter__(self) -> Iterator[PlayedGame]:
        games = (record for record in self._journal.records() if isinstance(record, PlayedGame))
        return filter(self._is_wanted, games)


def _upgraded(record: Record) -> Record:
    """Release 1.0 stored only the words of a fault, which may go on to a traceback."""
    if not isinstance(record, Check) or record.fault or not record.problem.strip():
        return record
    first, *rest = record.problem.strip().splitlines()
    file, line = "", 0
    if first.endswith("failed to load:") and rest:
        first = f"{first} {rest[-1].strip()}"
        file, line = next(reversed(_PLACE.findall(record.problem)), (file, line))
    first = first.removesuffix("; it was here:").removesuffix("; its last output:")
    return replace(record, fault=Fault("cannot_load", first, "\n".join(rest), file, int(line)))


@contextmanager
def open_journal(folder: Path) -> Iterator[Journal]:
    """Hold the folder against other tournaments, and explain any failure to write in it."""
    try:
        names = os.listdir(folder) if folder.exists() else []  # noqa: PTH208
        is_ours = JOURNAL in names or f".{JOURNAL}.lock" in names
        if not is_ours and any(not name.startswith(".") for name in names):
            raise TournamentError(f"{folder} holds other files; name a new folder with --out")
        try:
            lock = FileLock(folder / JOURNAL, holder="dropfour tournament")
        except FileInUse:
            raise TournamentError(
                f"another tournament is running in {folder}; stop it, or give another --out"
            ) from None
        try:
            # It holds grades and students' logs. Some file systems have no permissions to set.
            with suppress(PermissionError):
                folder.chmod(0o700)
            yield Journal(folder)
        finally:
            lock.release()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"cannot use {error.filename or folder}: {error.strerror}") from error
