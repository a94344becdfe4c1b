"""One run of the command, from its arguments to its results."""

import hashlib
import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from dropfour_bots.adapters.limits import Limits
from dropfour_client.cores import usable_cores
from dropfour_client.lab.openings import Openings
from dropfour_client.lab.progress import note
from dropfour_client.lab.repeating import new_seed
from dropfour_client.lab.tournament import outputs, wording
from dropfour_client.lab.tournament.cluster import Cluster
from dropfour_client.lab.tournament.director import Director
from dropfour_client.lab.tournament.intake.entries import gather
from dropfour_client.lab.tournament.intake.parcels import Parcels
from dropfour_client.lab.tournament.journal import Journal, open_journal
from dropfour_client.lab.tournament.model import Entry, Plan, Settings, TournamentError
from dropfour_client.lab.tournament.resuming import carried_over, describe_changes
from dropfour_client.lab.tournament.standings import Standings, tabulate
from dropfour_client.lab.tournament.venues import ThisMachine, Venue
from dropfour_client.words import counted
from dropfour_protocol.safety import printable

MOST_GAMES = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Event:
    """The fields are the command's arguments and options."""

    entrants: tuple[str, ...]
    gauntlet: tuple[str, ...]
    main: str | None
    games: int
    move_ms: int
    openings: Openings
    seed: int | None
    limits: Limits
    out: Path | None
    parallel: int | None
    cluster: str | None
    update: bool
    restart: bool

    @property
    def title(self) -> str:
        """The name of the first folder or zip."""
        for path in (Path(os.path.abspath(text)) for text in self.entrants):  # noqa: PTH100
            if os.path.isdir(path) or path.suffix.lower() == ".zip":  # noqa: PTH112
                is_only = sum(map(os.path.exists, self.entrants)) == 1
                name = path.name if path.is_dir() else path.stem
                return (printable(name)[:100] if is_only else "") or "tournament"
        return "tournament"

    @property
    def folder(self) -> Path:
        """By default in the current folder, unless that is among the submissions."""
        if self.out:
            return self.out
        here = Path.cwd()
        paths = (Path(os.path.realpath(text)) for text in self.entrants)
        around = [path for path in paths if here.is_relative_to(path)]
        return (min(around).parent if around else Path()) / f"{self.title}-results"

    def run(self) -> Standings:
        with TemporaryFile() as store:
            parcels = Parcels(store)
            entries = gather(self.entrants, self.gauntlet, parcels, main=self.main, say=note)
            self._require_few_enough_games(entries)
            with open_journal(self.folder) as journal:
                director = self._take_up(entries, journal)
                if director.games_left or len(director.checks) < len(entries):
                    outputs.remove_outputs(journal.folder)
                    self._play(director, parcels)
                standings = tabulate(director.plan, director.checks, journal.games())
                outputs.write_outputs(standings, journal, self.title)
        return standings

    def _require_few_enough_games(self, entries: tuple[Entry, ...]) -> None:
        opponents = sum(entry.in_gauntlet for entry in entries)
        field = len(entries) - opponents
        games = self.games * (opponents * field or field * (field - 1) // 2)
        if games > MOST_GAMES:
            raise TournamentError(
                f"that would be {games:,} games, and the limit is {MOST_GAMES:,}; lower --games"
            )

    def _take_up(self, entries: tuple[Entry, ...], journal: Journal) -> Director:
        old = None if self.restart else journal.plan()
        usual_seed = old.settings.seed if old else new_seed()
        settings = Settings(
            rounds=self.games // 2,
            move_ms=self.move_ms,
            openings=_describe(self.openings),
            seed=usual_seed if self.seed is None else self.seed,
            start_seconds=self.limits.start_seconds,
            memory_mb=self.limits.memory_mb,
        )
        plan = Plan(settings, entries)
        records, kept = carried_over(journal, old, plan, update=self.update) if old else ((), set())
        if self.update or self.restart:
            journal.keep_copy()
        note(wording.rules(plan))
        if old and (changes := describe_changes(old, plan)):
            note(f"Updating ({changes})")
        director = Director(plan, self.openings, journal, records, kept)
        if old:
            done = counted(director.played, "game")
            note(f"Resuming with {done} from {journal.folder}; --restart would start again")
        return director

    def _play(self, director: Director, parcels: Parcels) -> None:
        try:
            with closing(self._venue(parcels)) as venue:
                if director.games_left:
                    note(wording.first_estimate(director.games_left, self.move_ms, venue.lanes()))
                director.check(venue)
                director.play(venue)
        except KeyboardInterrupt:
            done = counted(director.played, "game")
            note(f"Stopped with {done} saved; the same command resumes")
            raise

    def _venue(self, parcels: Parcels) -> Venue:
        if self.cluster is not None:
            return Cluster(self.cluster, parcels, most_lanes=self.parallel, say=note)
        return ThisMachine(parcels, min(self.parallel or usable_cores(), usable_cores()))


def _describe(openings: Openings) -> str:
    if not openings.lines:
        return str(openings)
    return f"{openings} ({hashlib.sha256(repr(openings.lines).encode()).hexdigest()[:8]})"
