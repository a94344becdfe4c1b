"""Gymnasium's API: one learner, with any bot as part of its surroundings."""

import operator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from random import Random
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from dropfour.envs.rendering import RENDERING, read_render_mode, rendered
from dropfour.envs.spaces import observation_space, read_seat
from dropfour.envs.starts import GivenOpenings, Starts
from dropfour.sides import Side, read_rules, read_side, whole_number
from dropfour_bots.adapters.callers import CallersBot
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.seeding import generators_kept
from dropfour_bots.bot import Bot, Game, Result
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.observations import Observation, observe
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import make_turn
from dropfour_client.games.loaded import loaded
from dropfour_client.lab.match.plan import DEFAULT_MOVE_MS
from dropfour_protocol import Board, Outcome, Reason, Rules, Seat
from dropfour_protocol.messages import MAX_CLOCK_MS
from dropfour_protocol.rules import STANDARD

_LEARNER = "learner"


class DropfourEnv(gymnasium.Env[Observation, Any]):
    """A step is the learner's move and the opponent's reply. With no opponent, it is one move.

    An opponent that fails raises its fault, since a win by forfeit would teach nothing.
    """

    metadata = RENDERING

    def __init__(
        self,
        opponent: Side | None = "random",
        *,
        seat: int | None = None,
        rules: Rules | str = STANDARD,
        openings: GivenOpenings = "empty",
        move_ms: int = DEFAULT_MOVE_MS,
        render_mode: str | None = None,
    ) -> None:
        rules = read_rules(rules)
        self.board = Board(rules=rules)
        self.observation_space = observation_space(rules)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(rules.columns)
        self.render_mode = read_render_mode(render_mode)
        seat = read_seat(seat)
        self._starts = Starts(openings, rules, None if opponent is None else seat)
        self._move_ms = whole_number("move_ms", move_ms, 1, MAX_CLOCK_MS)
        self._seat = Seat.FIRST
        self._games = 0
        self._is_playing = False
        self._held = ExitStack()
        self._side = None if opponent is None else read_side(opponent)
        self._opponent = self._load(self._side) if self._side else None

    def __getstate__(self) -> dict[str, Any]:
        """A copy loads a SPEC for itself when it first plays, and never writes to its memory."""
        state = vars(self) | {"_held": ExitStack()}
        if isinstance(self._side, Spec):
            state |= {"_side": self._side.frozen(), "_opponent": None}
        return state

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The option `moves` is a position to start from."""
        asked = self._starts.asked_for(options)
        super().reset(seed=seed)
        if self._is_playing:
            self._end(Outcome(None, Reason.ABORTED))
        self.board = asked or self._opening()
        self._seat = self.board.to_move
        self._games += 1
        self._is_playing = True
        if self._side:
            drawn = self._seat if asked else int(self.np_random.integers(2))
            self._seat = self._starts.seat_at(self.board, drawn)
            self._introduce()
            if self._seat is not self.board.to_move:
                self._reply()
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("no game is running; call reset()")
        column, mover = operator.index(action), self.board.to_move
        if self._side and not self._opponent:
            self._introduce()
        outcome: Outcome | None = Outcome(mover.other, Reason.ILLEGAL)
        if column in self.board.open_columns:
            self.board = self.board.drop(column)
            if self._side and self.board.outcome() is None:
                self._reply()
            outcome = self.board.outcome()
        if not self._side:
            self._seat = mover.other
        if outcome:
            self._end(outcome)
        winner = outcome and outcome.winner
        reward = 0.0 if winner is None else 1.0 if winner is mover else -1.0
        return self._observe(), reward, outcome is not None, False, {}

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that masking learners look for."""
        return observe(self.board)["action_mask"].astype(bool)

    def render(self) -> Any:
        return rendered(self.board, self.render_mode)

    def close(self) -> None:
        self._is_playing = False
        self._held.close()

    def _opening(self) -> Board:
        if self._starts.are_empty:
            return Board(rules=self.board.rules)
        return self._starts.draw(Random(int(self.np_random.integers(1 << 62))))

    def _load(self, side: Spec | CallersBot) -> Bot:
        if isinstance(side, CallersBot):
            return side
        spec = side.frozen() if side.uses_house_memory else side
        conditions = Conditions(self._move_ms, 0, "0", advised=False, rules=self.board.rules)
        limits = Limits.from_environment()
        return self._held.enter_context(loaded(spec, conditions, limits, in_thread=True))

    def _calling(self) -> AbstractContextManager[None]:
        return generators_kept() if isinstance(self._opponent, CallersBot) else nullcontext()

    def _introduce(self) -> None:
        """Tell the opponent of the game as it stands."""
        assert self._side
        self._opponent = self._opponent or self._load(self._side)
        game = Game(str(self._games), self._seat.other, _LEARNER, self.board, rated=False)
        with self._calling():
            self._opponent.game_started(game)

    def _reply(self) -> None:
        assert self._opponent
        seed = int(self.np_random.integers(1 << 32))
        turn = make_turn(self.board, move_ms=self._move_ms, seed=seed, game=str(self._games))
        with self._calling():
            self.board = self.board.drop(self._opponent.choose(turn))

    def _end(self, outcome: Outcome) -> None:
        self._is_playing = False
        if self._opponent:
            result = Result(str(self._games), self._seat.other, _LEARNER, self.board, *outcome)
            with self._calling():
                self._opponent.game_ended(result)

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return observe(self.board, self._seat)
