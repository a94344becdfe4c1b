"""The terms that a run is asked to play on, and the plan that they make for its entries."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from dropfour_bots.isolation.limits import Limits
from dropfour_client.display.words import one_line
from dropfour_client.games.openings import Openings, usual_openings
from dropfour_client.local.repeating import new_seed
from dropfour_client.tournament.draws import GRADING_SEED
from dropfour_client.tournament.length import rounds_for_grades
from dropfour_client.tournament.model import Entry, Part, Plan, TournamentError, TournamentSettings
from dropfour_protocol import Rules
from dropfour_protocol.messages import Format
from dropfour_server.events.competition import Competition
from dropfour_server.events.pairings import count_pairings

MOST_GAMES = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The terms as asked for, with None for those not given. A part's opponent is still a SPEC."""

    games: int | None
    move_ms: int
    bank_ms: int
    is_clock_given: bool
    rules: Rules
    openings: Openings | None
    seed: int | None
    format: Format = "round-robin"
    rounds: int | None = None
    parts: tuple[Part, ...] = ()

    @property
    def opponents(self) -> tuple[str, ...]:
        """The SPECs that the rubric's parts are played against, once each."""
        return tuple(
            {part.opponent: 0 for part in self.parts if part.opponent and not part.left_out}
        )

    @property
    def games_a_pairing(self) -> int | None:
        """The games that were asked for. A rubric's duels have lengths of their own."""
        return next((part.games for part in self.parts if part.round_robin), 0) or self.games

    def require_few_enough_games(self, entries: Sequence[Entry]) -> None:
        gauntlet = {entry.name for entry in entries if entry.in_gauntlet}
        names = [entry.name for entry in entries]
        whole = Competition(self.format, names, self.games_a_pairing or 2, self.rounds or 0)
        if any(part.round_robin for part in self.parts):
            pairings = count_pairings(set(names) - gauntlet, ())
        else:
            pairings = count_pairings(names, gauntlet) if gauntlet or self.parts else whole.pairings
        if (games := whole.games * pairings) > MOST_GAMES:
            raise TournamentError(
                f"that would be {games:,} games, and the limit is {MOST_GAMES:,}; lower --games"
            )

    def plan(
        self,
        entries: tuple[Entry, ...],
        limits: Limits,
        old: Plan | None,
        *,
        is_graded: bool,
        has_time_limit: bool,
    ) -> tuple[Plan, Openings]:
        """Make the plan. What was not given is as in the `old` plan, or else as usual."""
        # An earlier release's journal is finished on the terms that it began with.
        draws_by_name = old is not None and old.settings.draws_by_name and not self.parts
        is_graded = is_graded and not draws_by_name
        openings = self.openings or usual_openings(self.rules, is_graded=is_graded)
        usual_seed = old.settings.seed if old else GRADING_SEED if is_graded else new_seed()
        settings = TournamentSettings(
            rounds=(self.games_a_pairing or 2) // 2,
            move_ms=self.move_ms,
            bank_ms=self.bank_ms,
            rules=self.rules,
            format=self.format,
            swiss_rounds=self.rounds or 0,
            openings=_describe(openings),
            seed=usual_seed if self.seed is None else self.seed,
            start_seconds=limits.start_seconds,
            memory_mb=limits.memory_mb,
            is_graded=is_graded,
            allow_solver=limits.allow_solver or draws_by_name,
            draws_by_name=draws_by_name,
        )
        plan = Plan(settings, entries, parts=self._parts_for(entries))
        if is_graded and not self.games_a_pairing:
            least = 1 if has_time_limit else rounds_for_grades(plan.paired)
            rounds = max(least, old.settings.rounds if old and not self.parts else 1)
            plan = replace(plan, settings=replace(settings, rounds=rounds))
        return plan, openings

    def _parts_for(self, entries: Sequence[Entry]) -> tuple[Part, ...]:
        names = {entry.source: entry.name for entry in entries if entry.in_gauntlet}
        return tuple(
            replace(
                part,
                opponent=names.get(one_line(part.opponent), ""),
                games=part.games or self.games or 0,
            )
            for part in self.parts
        )


def _describe(openings: Openings) -> str:
    if not openings.lines:
        return str(openings)
    return f"{openings} ({hashlib.sha256(repr(openings.lines).encode()).hexdigest()[:8]})"
