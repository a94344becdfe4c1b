"""What `match` and `play` return."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any, Self

from dropfour_client.display.words import describe_ending
from dropfour_client.lab.match import report as match_report
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.tally import Played
from dropfour_protocol import Board, Rules, draw_board
from dropfour_protocol.thoughts import Thoughts


@dataclass(frozen=True, repr=False)
class Replay:
    """One game. `players`, `winner` and `used_ms` go by seat; `score` is A's 1, 0.5 or 0.

    The first `opening` moves were given. `fault` says why a game was forfeited. `thoughts` has
    what the mover reported, for each move that was not given.
    """

    game: int
    players: tuple[str, str]
    score: float
    winner: int | None
    reason: str
    moves: tuple[int, ...]
    opening: int
    used_ms: tuple[float, float]
    fault: str
    rules: Rules
    thoughts: Thoughts = ()

    @classmethod
    def _of(cls, played: Played) -> Self:
        record = played.record
        return cls(
            played.number + 1,
            record.players,
            played.half_points / 2,
            record.winner,
            record.reason,
            record.moves,
            record.opening,
            record.used_ms,
            played.fault.describe() if played.fault else "",
            record.rules,
            record.thoughts,
        )

    @property
    def board(self) -> Board:
        """The last position."""
        return Board.after(self.moves, self.rules)

    def __repr__(self) -> str:
        first, second = self.players
        heading = f"{first} (X) against {second} (O): {str(self.board) or 'no moves'}"
        return "\n".join([heading, draw_board(self.board), self._ending()])

    def _repr_html_(self) -> str:
        from dropfour.inline import replay_html

        facts = self.board, self.players, self.opening, self.thoughts
        return replay_html(*facts, self._ending(), repr(self))

    def _ending(self) -> str:
        result = "Drawn" if self.winner is None else f"{self.players[self.winner]} wins"
        return f"{result}: {describe_ending(self.reason, self.rules)}"


@dataclass(frozen=True, repr=False, kw_only=True)
class MatchResult:
    """The keys of `dropfour match --json`, from A's side. `sprt` is None where there was none."""

    games: int
    wins: int
    losses: int
    draws: int
    first_player_wins: int
    distinct_games: int
    endings: dict[str, int]
    elo: float
    elo_interval: float
    los: float
    pairs: list[int]
    forfeits: list[int]
    ms_per_move: list[float]
    seed: int
    stopped: str
    verdict: str
    sprt: dict[str, Any] | None = None
    _report: str = field(compare=False)
    _played: list[Played] = field(compare=False)

    @classmethod
    def _of(cls, match: Match, played: list[Played]) -> Self:
        report = f"{match_report.introduction(match)}\n\n{match_report.as_text(match)}"
        return cls(**match_report.as_json(match), _report=report, _played=played)

    @cached_property
    def records(self) -> list[Replay]:
        """The games in order, as `pandas.DataFrame` takes them."""
        return list(map(Replay._of, self._played))

    def __repr__(self) -> str:
        return self._report

    def _repr_html_(self) -> str:
        return f'<pre style="white-space:pre-wrap">{escape(self._report)}</pre>'
