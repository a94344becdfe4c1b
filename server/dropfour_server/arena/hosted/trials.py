"""The queue of uploads that wait for a trial. Few may take long, so none holds up the rest."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from dropfour_protocol.uploads import Hosted, Load
from dropfour_server.arena.hosted.bots import HostedBots
from dropfour_server.arena.hosted.jobs import HostingJobs

SHORT_SECONDS = 6
LONGEST_PAUSE_MS = 60_000


@dataclass(eq=False, slots=True)
class UploadTrial:
    upload: Hosted
    account: str | None
    address: str | None
    wants_time: bool = False
    is_short: bool = False
    trouble: str | None = None  # Why its worker last stopped.
    pause_ms: float = 0.0
    due_ms: float = 0.0


class Trials:
    """A name has one at a time. Accounts take turns, and then addresses, since tokens are free."""

    def __init__(self, hosted: HostedBots, jobs: HostingJobs, now_ms: Callable[[], float]) -> None:
        self._hosted = hosted
        self._jobs = jobs
        self._now_ms = now_ms
        self._wanted: dict[str, UploadTrial] = {}
        self._running: dict[int, UploadTrial] = {}
        self._served: Counter[str | None] = Counter()
        self._served_accounts: Counter[str | None] = Counter()

    def add(self, upload: Hosted, address: str | None, account: str | None = None) -> None:
        self._wanted[upload.name] = UploadTrial(upload, account, address)
        self.start_due()

    def cancel(self, name: str) -> None:
        self._wanted.pop(name, None)

    def forget_running(self) -> None:
        """The hosting process has changed, and the next one tries them again."""
        self._running.clear()
        self.start_due()

    def is_running(self, job: int) -> bool:
        return job in self._running

    @property
    def trouble(self) -> str | None:
        """Why some upload could not be tried, for as long as it has no verdict."""
        return next((trial.trouble for trial in self._wanted.values() if trial.trouble), None)

    def finish(self, job: int, *, wants_time: bool = False) -> Hosted | None:
        """Return the upload, if this is its verdict."""
        trial = self._running.pop(job)
        trial.wants_time |= wants_time
        if is_verdict := not wants_time and self._wanted.get(trial.upload.name) is trial:
            del self._wanted[trial.upload.name]
        self.start_due()
        return trial.upload if is_verdict else None

    def postpone(self, job: int, trouble: str) -> None:
        """The trouble is ours, so the upload is tried again, after a pause that grows."""
        trial = self._running.pop(job)
        trial.trouble, trial.due_ms = trouble, self._now_ms() + trial.pause_ms
        trial.pause_ms = min(2 * trial.pause_ms + 1000, LONGEST_PAUSE_MS)
        self.start_due()

    def start_due(self) -> None:
        if not self._wanted:
            self._served.clear()
            self._served_accounts.clear()
        share = self._jobs.cores // 2
        for is_short, most in ((False, max(2, share)), (True, max(1, share))):
            while sum(trial.is_short == is_short for trial in self._running.values()) < most:
                if not self._start_one(is_short):
                    break
        self._jobs.trials = len(self._running)

    def _start_one(self, is_short: bool) -> bool:
        busy = {trial.upload.name for trial in self._running.values()}
        waiting = [
            trial
            for name, trial in self._wanted.items()
            if name not in busy
            and trial.due_ms <= self._now_ms()
            and not (is_short and trial.wants_time)
        ]
        if not waiting or (host := self._jobs.host) is None:
            return False
        trial = min(
            waiting, key=lambda one: (self._served_accounts[one.account], self._served[one.address])
        )
        trial.is_short = is_short
        self._served[trial.address] += 1
        self._served_accounts[trial.account] += 1
        self._running[job := next(self._jobs.numbers)] = trial
        clock, seconds = self._hosted.clock, SHORT_SECONDS if is_short else None
        load = Load(job, (trial.upload,), clock.move_ms, clock.bank_ms, True, seconds)
        load.think_ms = clock.move_ms or None
        host.answer(load, None)
        return True
