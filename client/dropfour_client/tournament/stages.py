"""Playing a run in stages, where its length is not known at the start."""

from dropfour_client.display.progress import note
from dropfour_client.tournament import wording
from dropfour_client.tournament.failures import find_broken
from dropfour_client.tournament.forecast import game_seconds
from dropfour_client.tournament.journal import Journal
from dropfour_client.tournament.length import GradescopeBudget, rounds_for_grades
from dropfour_client.tournament.scheduler import Scheduler
from dropfour_client.tournament.worker.messages import ROUNDS_A_SITTING


class Stages:
    """A graded run makes up for the games that broken entries void, unless its length `is_given`.

    With a `budget`, it plays only as many rounds as there is time for.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        journal: Journal,
        budget: GradescopeBudget | None,
        *,
        is_given: bool,
    ) -> None:
        self._scheduler = scheduler
        self._journal = journal
        self._budget = budget
        self._is_given = is_given
        self._duel_rounds = 0

    def has_more(self) -> bool:
        """Plan the next stage, and say if it has any games. The entries must have been checked."""
        scheduler, budget = self._scheduler, self._budget
        is_mid_stage = budget and scheduler.games_left
        if budget and scheduler.plan.parts:
            self._limit_duels(budget)
        elif scheduler.plan.settings.is_graded and not (self._is_given or is_mid_stage):
            broken = find_broken(scheduler.checks, self._journal.games())
            rounds = rounds_for_grades(scheduler.plan.paired, broken)
            most = budget.affordable(scheduler.plan.settings.rounds) if budget else rounds
            if broken and not budget and rounds > scheduler.plan.settings.rounds:
                note(wording.lengthened(2 * rounds))
            scheduler.lengthen(min(rounds, most))
        return scheduler.games_left > 0

    def _limit_duels(self, budget: GradescopeBudget) -> None:
        """In whole sittings where they fit, so that the games are those of any other run."""
        if self._duel_rounds and self._scheduler.games_left:
            return
        if self._duel_rounds:
            rounds = budget.affordable(self._duel_rounds)
        else:
            plan, checks = self._scheduler.plan, self._scheduler.checks
            # The trial moves may be quicker than the rest.
            slowest = min(2 * max(c.move_ms for c in checks.values()), plan.settings.move_ms)
            games = 2 * ROUNDS_A_SITTING * (len(plan.entries) - 1)
            rounds = ROUNDS_A_SITTING if budget.has(games * game_seconds(slowest, slowest)) else 1
        whole = rounds - rounds % ROUNDS_A_SITTING
        self._duel_rounds = whole if whole > self._duel_rounds else rounds
        self._scheduler.limit_duels(self._duel_rounds)
