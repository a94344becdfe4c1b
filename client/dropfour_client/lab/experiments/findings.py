"""From tallies to rows: the published figure beside ours."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dropfour_client.games.statistics import Share, share
from dropfour_client.lab.experiments.plan import FIRST_PLAYER, ExperimentTrial
from dropfour_client.lab.experiments.running import TrialResult


@dataclass(frozen=True)
class TrialSummary:
    """`won` pools the seeds, and its interval counts distinct games only."""

    trial: ExperimentTrial
    records: tuple[tuple[int, int, int], ...]  # Wins, losses and draws for each seed.
    distinct_games: int
    threats: int = 0
    threats_missed: int = 0

    @property
    def games(self) -> int:
        return sum(map(sum, self.records))

    @property
    def won(self) -> Share:
        wins = sum(record[0] for record in self.records)
        return share(wins, self.games, distinct=self.distinct_games)

    @property
    def missed(self) -> Share:
        return share(self.threats_missed, self.threats)


def findings(results: Iterable[TrialResult]) -> Iterator[TrialSummary]:
    for result in results:
        trial, tallies = result.trial, [tally for _, tally in sorted(result.by_seed.items())]
        if not (trial.title and tallies):
            continue
        distinct = sum(tally.distinct_games for tally in tallies)
        if trial.bot == FIRST_PLAYER.bot:
            by_seat = tuple(
                (t.first_player_wins, t.wins + t.losses - t.first_player_wins, t.draws)
                for t in tallies
            )
            yield TrialSummary(FIRST_PLAYER, by_seat, distinct)
        records = tuple((tally.wins, tally.losses, tally.draws) for tally in tallies)
        yield TrialSummary(trial, records, distinct, result.threats, result.threats_missed)
