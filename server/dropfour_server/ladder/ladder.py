"""A ledger with its latest joint fit, which keeps everyone's estimate up to date."""

from collections.abc import Iterable, Set
from typing import NamedTuple

import msgspec
import numpy as np

from dropfour_server.ladder.evidence import Evidence
from dropfour_server.ladder.fit import Estimate, Ratings, rate, rate_versions
from dropfour_server.ladder.joint import JointFit
from dropfour_server.ladder.ledger import Ledger, RatedGame, Tally
from dropfour_server.ladder.model import ELO

_NAMES_AT_ONCE = 250  # Bounds the memory that rating everyone takes.


class _Checkpoint(msgspec.Struct, array_like=True):
    through: int
    anchor: str
    voided: frozenset[str]
    ledger: bytes
    joint: tuple[list[float], list[float], list[float], float]
    joint_through: int
    joint_seconds: float


class VersionRecord(NamedTuple):
    rating: int | None
    wins: int
    losses: int
    draws: int
    provisional: bool


class Ladder:
    """Use it from one thread at a time. Games with a `voided` player count nowhere."""

    def __init__(self, *, anchor: str, voided: Set[str] = frozenset()) -> None:
        self._anchor = anchor
        self.voided = frozenset(voided)
        self.ledger = Ledger()
        # The numbers of the last game that was counted, and of the last in the joint fit.
        self.through = self.joint_through = 0
        self.joint_seconds = 0.0
        self._joint = JointFit(np.zeros(0), np.zeros(0), np.zeros(0), 0.0)
        self._estimates: dict[str, Estimate] = {}
        self._tallies: dict[str, Tally] = {}
        self._changed: set[str] = set()

    def count(self, games: Iterable[RatedGame], through: int) -> None:
        for game in games:
            names = game.first.name, game.second.name
            if self.voided.isdisjoint(names):
                self.ledger.add(game)
                self._changed.update(names)
        if self.joint_through == self.through and not self._changed:
            self.joint_through = through
        self.through = through

    def evidence(self) -> Evidence:
        return Evidence(self.ledger, anchor=self._anchor)

    def adopt(self, joint: JointFit, through: int, seconds: float) -> None:
        """Take a fit of the evidence as it was after game number `through`."""
        self._joint, self.joint_through, self.joint_seconds = joint, through, seconds
        self._changed.update(self.ledger.names)

    def update(self) -> tuple[Ratings, dict[str, Tally]] | None:
        """Rate those for whom there is news, and return everyone; or None if there is no news."""
        if not self._changed:
            return None
        names, self._changed = sorted(self._changed), set()
        self._estimates = dict(self._estimates)
        for start in range(0, len(names), _NAMES_AT_ONCE):
            some = names[start : start + _NAMES_AT_ONCE]
            estimates, strengths = rate(self.ledger, self._joint, some, anchor=self._anchor)
            self._estimates |= estimates
            # Until the next joint fit, this is all that their opponents can know of them.
            if self.joint_through != self.through:
                self._joint = self._joint._replace(strengths=strengths)
        self._tallies = self._tallies | {name: self.ledger.tally(name) for name in names}
        return Ratings(self._estimates, ELO * self._joint.first_move), self._tallies

    def versions(self, name: str) -> dict[str, VersionRecord]:
        """The rating that each is shown with. The latest's is the one in the standings."""
        tallies, found = self.ledger.version_tallies(name), {}
        if not tallies:
            return {}
        rows = np.array(list(tallies), np.intp)
        estimates, _ = rate_versions(self.ledger, self._joint, rows, anchor=self._anchor)
        latest = self._estimates.get(name)
        for estimate, tally in zip(estimates, tallies.values(), strict=True):
            if latest and latest.version == estimate.version:
                estimate = latest
            if estimate.version:
                rating = round(estimate.shown) if estimate.games else None
                found[estimate.version] = VersionRecord(rating, *tally, estimate.provisional)
        return found

    def to_bytes(self) -> bytes:
        strengths, inherited, in_field, first_move = self._joint
        joint = strengths.tolist(), inherited.tolist(), in_field.tolist(), first_move
        labels = self.through, self._anchor, self.voided
        return msgspec.msgpack.encode(
            _Checkpoint(
                *labels, self.ledger.to_bytes(), joint, self.joint_through, self.joint_seconds
            )
        )

    def restore(self, data: bytes) -> None:
        """Raise ValueError, with nothing changed, unless `data` is a checkpoint of this ladder."""
        try:
            saved = msgspec.msgpack.decode(data, type=_Checkpoint)
        except msgspec.DecodeError as error:
            raise ValueError("the ladder's checkpoint is in an unknown format") from error
        if (saved.anchor, saved.voided) != (self._anchor, self.voided):
            raise ValueError("the ladder's checkpoint counts other games")
        self.ledger, self.through = Ledger.from_bytes(saved.ledger), saved.through
        strengths, inherited, in_field = map(np.array, saved.joint[:3])
        joint = JointFit(strengths, inherited, in_field, saved.joint[3])
        self.adopt(joint, saved.joint_through, saved.joint_seconds)
