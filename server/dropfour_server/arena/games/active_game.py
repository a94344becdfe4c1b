"""One running game, and how it is shown to those at it."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from math import inf

from msgspec.structs import replace

from dropfour_protocol import Seat
from dropfour_protocol.board import SEATS
from dropfour_protocol.messages import End, Error, GameRecord, Position, Start, Turn
from dropfour_protocol.thoughts import BadThought, Thought, Thoughts, read_thought
from dropfour_server.arena.peers import Peer, Player
from dropfour_server.clock import TimeControl
from dropfour_server.records import FinishedGame, GameSnapshot, Terms, thoughts_of
from dropfour_server.referee import GameState, turn_seeds
from dropfour_server.refusal import Refusal

FIRST_DISC_MS = 60_000


@dataclass(eq=False, slots=True)
class ActiveGame:
    game: GameState
    terms: Terms
    players: tuple[Player, Player]
    saved_ply: int | None = None
    saved_thinking_ms: float = 0.0
    deadline_ms: float = inf
    watchers: Set[Peer] = frozenset()
    # Players who have not been back since the server restarted. Their clocks wait.
    awaited: Set[Player] = frozenset()
    # How long a challenger may be away, whatever its clock says.
    absence_ms: dict[Player, float] = field(default_factory=dict)
    move_times: list[float] = field(default_factory=list)
    reports: dict[int, Thought] = field(default_factory=dict)  # By ply.
    has_bad_thought: Set[Seat] = frozenset()
    seeds: Sequence[int] = field(init=False)
    hosted: Sequence[Player] = field(init=False)

    def __post_init__(self) -> None:
        self.hosted = [player for player in self.players if player.host_clock]
        self.seeds = turn_seeds(self.terms.seed, self.game.board.rules)

    @property
    def mover(self) -> Player:
        return self.players[self.game.board.to_move]

    @property
    def from_ladder(self) -> bool:
        return self.terms.rated and self.terms.opening > 0

    def opponent_of(self, player: Player) -> Player:
        return self.players[player is self.players[0]]

    def has_disc_of(self, player: Player) -> bool:
        played = len(self.game.board.moves) - self.terms.opening
        return played > (1 if player is self.mover else 0)

    def is_untimed_for(self, player: Player) -> bool:
        """Whether this player is untimed.

        Only a person who plays a bot for nothing is, unless the operator has arranged it.
        """
        clock = self.game.clocks[player is self.players[1]]
        return clock.move_ms == inf and not self.terms.scheduled

    def first_disc_ms(self, player: Player) -> float:
        """How long a person has to begin, or else infinity."""
        clock = self.game.clocks[player is self.players[1]]
        # A clock that has been used shows that a first disc was dropped, and taken back.
        if not player.is_human or self.terms.scheduled or clock.used_ms or self.has_disc_of(player):
            return inf
        # A given position takes thought, and a bot that is off the ladder keeps nobody waiting.
        if clock.move_ms == inf and (self.terms.opening or not self.opponent_of(player).seeking):
            return inf
        return min(FIRST_DISC_MS, clock.allowed_ms)

    def challenged_bots(self) -> list[Player]:
        """Those who are in this game only because another player asked."""
        if self.from_ladder or self.terms.scheduled:
            return []
        asked = (one for seat, one in enumerate(self.players) if seat != self.terms.challenger)
        return [player for player in asked if not player.is_human]

    def shorten_bots_clocks(self, longest: TimeControl) -> None:
        game = self.game
        mover, other = (
            clock if player.is_human else clock.within(longest)
            for player, clock in (
                (self.mover, game.mover_clock),
                (self.opponent_of(self.mover), game.other_clock),
            )
        )
        self.game = replace(game, mover_clock=mover, other_clock=other)
        if self.mover not in self.awaited and self.mover.host_clock is None:
            self.deadline_ms = min(self.deadline_ms, game.turn_began_ms + mover.allowed_ms)

    def seat_of(self, player: Player | None) -> Seat:
        if player not in self.players:
            raise Refusal("not_your_game", "you are not playing in that game", self.game.id)
        return SEATS[player is self.players[1]]

    def start(self, seat: Seat) -> Start:
        game, terms = self.game, self.terms
        opponent = terms.players[1 - seat]
        moves = game.board.moves
        return Start(game.id, int(seat), opponent, moves, terms.rated, terms.opening, terms.event)

    def turn(self, now_ms: float) -> Turn:
        game = self.game
        moves = game.board.moves
        move_ms, bank_ms = game.mover_clock.left(now_ms - game.turn_began_ms)
        return Turn(game.id, moves, move_ms, bank_ms, self.seeds[len(moves)])

    def position(self, now_ms: float) -> Position:
        game = self.game
        thinking_ms = self.thinking_ms(now_ms) if game.outcome is None else 0
        first, second = (
            clock.left(thinking_ms if seat == game.board.to_move else 0)
            for seat, clock in enumerate(game.clocks)
        )
        to_begin_ms = inf if game.outcome else self.first_disc_ms(self.mover) - thinking_ms
        return Position(
            game.id,
            self.terms.players,
            game.board.moves,
            self.terms.rated,
            move_ms=(first[0], second[0]),
            bank_ms=(first[1], second[1]),
            opening=self.terms.opening,
            line=() if game.outcome is None else game.board.winning_plies(),
            clock=self.terms.clock,
            score=self.terms.score,
            first_disc_ms=None if to_begin_ms == inf else int(max(0, to_begin_ms)),
            thoughts=self.shown_thoughts(),
        )

    def shown_thoughts(self) -> Thoughts:
        """The thoughts that anyone at the game may see.

        Until the end there are none, unless every bot is ours and no person has anything to win.
        """
        is_open = self.game.outcome or all(
            player.is_house or (player.is_human and not self.terms.counts)
            for player in self.players
        )
        plies = len(self.game.board.moves)
        return thoughts_of(plies, self.move_times, self.reports) if is_open else ()

    def note_thought(self, reported: object) -> None:
        """Keep what came with the move that is being played, or tell its bot why not, once."""
        board = self.game.board
        if self.mover.is_human:  # It would be a way to send the opponent any text.
            return
        try:
            thought = read_thought(reported, round(self.move_times[-1], 2), board.rules)
            self.reports[len(board.moves)] = thought
        except BadThought as error:
            if board.to_move not in self.has_bad_thought:
                self.has_bad_thought |= {board.to_move}
                why = f"the move stands, and its thought was dropped: {error}"
                self.mover.send(Error("bad_thought", why, self.game.id))

    def forget_from(self, ply: int) -> None:
        """Drop the thoughts of the moves that are about to be taken back."""
        kept = len(self.move_times) - (len(self.game.board.moves) - ply)
        del self.move_times[max(kept, 0) :]
        self.reports = {earlier: one for earlier, one in self.reports.items() if earlier < ply}

    def thinking_ms(self, now_ms: float) -> float:
        """What the mover has spent on this move. After a restart, it stands until they are back.

        A hosted bot may be waiting for a core, so its bank is untouched until its worker reports.
        """
        if self.mover in self.awaited:
            return self.saved_thinking_ms
        most_ms = self.game.mover_clock.move_ms if self.mover.host_clock else inf
        return min(now_ms - self.game.turn_began_ms, most_ms)

    def having_used(self, used_ms: float | None, now_ms: float) -> GameState:
        """The game to rule on. A hosted mover has used `used_ms`, if that much time has passed."""
        if used_ms is None or self.mover.host_clock is None:
            return self.game
        return replace(self.game, turn_began_ms=max(self.game.turn_began_ms, now_ms - used_ms))

    def save(self, now_ms: float) -> GameSnapshot:
        game, clock = self.game, self.game.mover_clock
        self.saved_ply = len(game.board.moves)
        # The grace stays whole, since the turn will have to cross the network again.
        self.saved_thinking_ms = min(self.thinking_ms(now_ms), clock.move_ms + clock.bank_ms)
        thoughts = tuple(self.move_times), self.reports.copy()
        return GameSnapshot(
            game.id, self.terms, game.board.moves, game.clocks, self.saved_thinking_ms, *thoughts
        )

    def finished(self, ended_at: float) -> FinishedGame:
        was_saved = self.saved_ply is not None
        lasts = bool(self.reports) and (
            self.terms.scheduled or any(player.is_human for player in self.players)
        )
        return FinishedGame(
            self.record(ended_at), self.terms, was_saved, self.move_times, self.reports, lasts
        )

    def record(self, ended_at: float) -> GameRecord:
        game = self.game
        assert game.outcome is not None
        winner, reason = game.outcome
        first, second = game.clocks
        return GameRecord(
            game.id,
            self.terms.players,
            game.board.moves,
            None if winner is None else int(winner),
            str(reason),
            self.terms.rated,
            self.terms.opening,
            (first.used_ms, second.used_ms),
            ended_at,
            game.board.rules,
        )


def end_of(record: GameRecord) -> End:
    return End(record.game, record.moves, record.reason, record.winner)
