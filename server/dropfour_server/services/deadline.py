"""The league's deadline, after which no upload or change of version is taken."""

import time
from datetime import UTC, datetime

import msgspec

from dropfour_server.records import Account
from dropfour_server.refusal import Refusal
from dropfour_server.store import notes
from dropfour_server.store.database import Database

_NOTE = "deadline"
_DAY = 86_400


class Deadline:
    """The course file's `due` or the operator's `freeze`, whichever changed last."""

    def __init__(self, database: Database, due: float | None) -> None:
        self._database = database
        self._due = due
        self.at = due

    async def load(self) -> None:
        """A start without the course file lifts nothing."""
        stored = await self._database.read(notes.load, _NOTE)
        at, due_then = msgspec.json.decode(stored) if stored else (None, None)
        if self._due in (None, due_then):
            self.at, self._due = at, due_then
        else:
            await self.set(self._due)

    async def set(self, at: float | None) -> None:
        await self._database.write(notes.save, _NOTE, msgspec.json.encode([at, self._due]))
        self.at = at

    def of(self, account: Account) -> float | None:
        return None if self.at is None else self.at + _DAY * account.extra_days

    def has_passed(self, account: Account) -> bool:
        return (at := self.of(account)) is not None and time.time() >= at

    def require_time_left(self, account: Account) -> None:
        if self.has_passed(account):
            when = f"{datetime.fromtimestamp(self.of(account) or 0, UTC).astimezone():%F %H:%M %Z}"
            raise Refusal(
                "frozen", f"the deadline passed at {when}; only the operator can give more time"
            )
