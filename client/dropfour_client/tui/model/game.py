"""One game, as far as the server has told it."""

from dataclasses import dataclass, field

from dropfour_client.formats.saved_games import SavedGame
from dropfour_protocol import Board, Rules, Seat, coaching
from dropfour_protocol import messages as wire
from dropfour_protocol.board import SEATS
from dropfour_protocol.thoughts import Thought, Thoughts

News = wire.Start | wire.Turn | wire.Position | wire.Away | wire.End | wire.Rating


@dataclass
class GameView:
    """`seats` are those played from this keyboard, the user's own first: none for a spectator.

    `opening` is how many moves were given.
    """

    id: str
    players: tuple[str, str]
    rated: bool
    seats: tuple[Seat, ...] = ()
    board: Board = field(default_factory=Board)
    end: wire.End | None = None
    rating: wire.Rating | None = None
    position: wire.Position | None = None
    opening: int = 0
    is_in_event: bool = False
    clock: tuple[int, int] | None = None  # The move_ms and bank_ms that its challenge named.
    _score_before: tuple[float, float] = (0.0, 0.0)
    thoughts: Thoughts = ()
    _wish: coaching.TakeBackNews | None = None
    _away: wire.Away | None = None
    _away_since: float = 0.0
    _clock_started: float = 0.0
    _clock_stopped: float | None = None
    _unconfirmed: bool = False

    @classmethod
    def from_record(cls, record: wire.GameRecord) -> "GameView":
        end = wire.End(record.game, record.moves, record.reason, record.winner)
        board = Board.after(end.moves, record.rules)
        facts = record.game, record.players, record.rated, (), board, end
        return cls(*facts, opening=record.opening, thoughts=record.thoughts)

    @classmethod
    def from_saved(cls, saved: SavedGame) -> "GameView":
        board = Board.after(saved.moves, saved.rules)
        outcome = board.outcome()
        end = outcome and wire.End("", board.moves, outcome.reason, outcome.winner)
        players = saved.players or ("First player", "Second player")
        return cls(
            "", players, False, board=board, end=end, opening=saved.opening, thoughts=saved.thoughts
        )

    @property
    def rules(self) -> Rules:
        return self.board.rules

    @property
    def opponent(self) -> str:
        return self.players[self.seats[0].other]

    @property
    def is_ours_to_finish(self) -> bool:
        return bool(self.seats) and self.end is None

    @property
    def awaits_us(self) -> bool:
        return (
            self.is_ours_to_finish
            and self.board.to_move in self.seats
            and bool(self.board.open_columns)
            and not self._unconfirmed
        )

    @property
    def has_our_disc(self) -> bool:
        played = len(self.board.moves) - self.opening
        return played > (1 if self.seats == (self.board.to_move,) else 0)

    @property
    def may_abort(self) -> bool:
        return self.is_ours_to_finish and len(self.seats) == 1 and not self.has_our_disc

    @property
    def may_resume(self) -> bool:
        was_called_off = self.end is not None and self.end.reason == "aborted"
        return was_called_off and len(self.seats) == 1 and not self.rated and self.has_our_disc

    @property
    def score(self) -> tuple[float, float] | None:
        """By seat, with this game once it is over. None in the first game of a run."""
        first, second = self._score_before
        if not (first or second):
            return None
        if self.end is None or self.end.reason == "aborted":
            return first, second
        gain = 0.5 if self.end.winner is None else self.end.winner
        return first + 1 - gain, second + gain

    def last_ply_of(self, seat: Seat) -> int:
        return len(self.board.moves) - (2 if seat == self.board.to_move else 1)

    @property
    def wish(self) -> coaching.TakeBackNews | None:
        """The latest news of a take-back, until the next move."""
        wish = self._wish
        return wish if wish and wish.moves == self.board.moves and self.end is None else None

    def thought_at(self, ply: int) -> Thought | None:
        """The thought behind the move that follows `ply` discs."""
        known = min(len(self.thoughts), len(self.board.moves))
        return self.thoughts[ply] if 0 <= ply < known else None

    def hear_of_take_back(self, news: coaching.TakeBackNews) -> None:
        self._wish = news
        if news.state == "done":
            self.board, self._unconfirmed = Board.after(news.moves, self.rules), False

    def play(self, column: int) -> wire.Move:
        """Show the move at once, without waiting for the server to confirm it."""
        move = wire.Move(self.id, len(self.board.moves), column)
        self.board = self.board.drop(column)
        self._unconfirmed = True
        return move

    def take_back(self) -> None:
        """The server refused our move."""
        if self._unconfirmed:
            self.board = Board.after(self.board.moves[:-1], self.rules)
            self._unconfirmed = False

    def hear(self, news: News, now: float) -> None:
        if isinstance(news, wire.Position):
            self.thoughts = news.thoughts
        if isinstance(news, wire.Rating):
            self.rating = news
            return
        if isinstance(news, wire.Position):  # A quick game can end before the first one comes.
            self.clock, self._score_before = news.clock, news.score
        if self.end is not None:
            return
        if isinstance(news, wire.Away):
            if self._clock_waits:
                self._clock_started = now
            self._away, self._away_since = news, now
            return
        if isinstance(news, wire.Start | wire.Position):
            self.opening = news.opening
        if isinstance(news, wire.End):
            self.end, self._clock_stopped = news, now
            if news.reason == "aborted" and not news.moves:
                return  # The server has forgotten the game, so our board is the better record.
        elif isinstance(news, wire.Position):
            self.players = news.players  # An event's pairing does not say who has which seat.
            self.position, self._clock_started, self._away = news, now, None
        crossed_our_move = self._unconfirmed and news.moves == self.board.moves[:-1]
        if isinstance(news, wire.End) or not crossed_our_move:
            self.board, self._unconfirmed = Board.after(news.moves, self.rules), False

    def seconds_left(self, seat: Seat, now: float) -> float | None:
        """This move's free time plus the bank; None for an untimed seat."""
        if self.position is None or (move_ms := self.position.move_ms[seat]) is None:
            return None
        left = (move_ms + (self.position.bank_ms[seat] or 0)) / 1000
        if seat == SEATS[len(self.position.moves) % 2] and not self._clock_waits:
            left -= (self._clock_stopped or now) - self._clock_started
        return max(left, 0.0)

    def bank_seconds(self, seat: Seat) -> float:
        """The part of `seconds_left` that was in the bank as this move began."""
        return ((self.position and self.position.bank_ms[seat]) or 0) / 1000

    def seconds_to_begin(self, seat: Seat, now: float) -> float | None:
        """None but for a mover whose game is called off unless they drop a first disc."""
        position = self.position
        if self.end or position is None or position.first_disc_ms is None:
            return None
        if seat != self.board.to_move or position.moves != self.board.moves:
            return None
        return max(position.first_disc_ms / 1000 - (now - self._clock_started), 0.0)

    def seconds_to_return(self, seat: Seat, now: float) -> float | None:
        """None for a player who is here."""
        if self.end or self._away is None or (left_ms := self._away.left_ms[seat]) is None:
            return None
        elapsed = now - self._away_since if seat == self.board.to_move else 0
        return max(left_ms / 1000 - elapsed, 0.0)

    @property
    def _clock_waits(self) -> bool:
        return self._away is not None and self._away.clock_waits
