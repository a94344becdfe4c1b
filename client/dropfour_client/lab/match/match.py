"""Playing a match to its end, which may come early."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal

from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.analysis.values import Values
from dropfour_client.games.openings import Openings
from dropfour_client.lab.match.blunders import Blunders
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.playing import play_match
from dropfour_client.lab.match.sprt import Hypothesis, Sprt
from dropfour_client.lab.match.tally import SIDES, MatchTally, Played
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_protocol.messages import Schedule

Stop = Literal["games", "sprt", "repeats", "interrupted"]

# After this many pairs in a row that were repeats, an SPRT can expect no more evidence.
_MOST_REPEATS = 25


@dataclass
class Match:
    """Its fields say how things stand at any moment, so that a match cut short has a result."""

    plan: MatchPlan
    openings: Openings
    sprt: Sprt | None = None
    tally: MatchTally = field(default_factory=MatchTally)
    stopped: Stop = "interrupted"
    accepted: Hypothesis | None = None
    blunders: list[Blunders] = field(default_factory=list)

    def play(
        self,
        on_game: Callable[[Played], None],
        *,
        given: Sequence[TimedBot | None] = (None, None),
        in_thread: bool = False,
    ) -> None:
        """On this machine. See `play_match` for the options."""
        openings = self.openings.stream(self.plan.seed)
        with closing(play_match(self.plan, openings, given=given, in_thread=in_thread)) as games:
            self.follow(games, on_game)

    def orders(self) -> Iterator[Schedule]:
        return self.plan.orders(self.openings.stream(self.plan.seed))

    def follow(self, games: Iterable[Played], on_game: Callable[[Played], None]) -> None:
        """Take the games of `orders`, wherever they are played, until the match is over."""
        for game in games:
            if self._add(game, on_game):
                return

    async def review(self, games: list[Played], on_reviewed: Callable[[], None]) -> None:
        """Run this after the games, when the solver takes no time from the bots."""
        import asyncio

        from dropfour_bots.solver import Solver

        values = Values(Solver(rules=self.plan.rules))
        self.blunders = [Blunders(side) for side in SIDES]
        try:
            for game in games:
                for blunders in self.blunders:
                    await asyncio.to_thread(blunders.add, game, values)
                on_reviewed()
        finally:
            values.stop.set()

    def _add(self, game: Played, on_game: Callable[[Played], None]) -> bool:
        """Say whether the match is over."""
        with INTERRUPTS:
            self.tally.add(game)
            on_game(game)
        if stop := self._reason_to_stop():
            self.stopped = stop
        return stop is not None

    def _reason_to_stop(self) -> Stop | None:
        tally = self.tally
        if self.sprt and tally.games % 2 == 0:
            self.accepted = self.sprt.accepted(tally.pairs, weight=tally.weight)
            if self.accepted:
                return "sprt"
            if tally.pairs_since_a_new_one >= _MOST_REPEATS:
                return "repeats"
        return "games" if tally.games == self.plan.games else None
