"""Taking a move back in an unrated game: at once against a bot, by consent against a person."""

from collections import Counter
from typing import Literal, NamedTuple

from dropfour_protocol import Seat
from dropfour_protocol.coaching import AnswerTakeBack, TakeBack, TakeBackNews
from dropfour_server import limits
from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.peers import Peer
from dropfour_server.refusal import Refusal

_State = Literal["asked", "declined", "done"]


class _Wish(NamedTuple):
    """A request, and the position in which it was made."""

    seat: Seat
    moves: tuple[int, ...]
    is_declined: bool = False


class TakeBacks:
    def __init__(self, active_games: ActiveGames) -> None:
        self._active_games = active_games
        self._wishes: dict[ActiveGame, _Wish] = {}
        self._counts: Counter[ActiveGame] = Counter()

    def forget(self, active: ActiveGame) -> None:
        self._wishes.pop(active, None)
        self._counts.pop(active, None)

    def ask(self, peer: Peer, request: TakeBack) -> None:
        active = self._active_games.find(request.game)
        seat = active.seat_of(peer.player)
        if request.ply not in (None, _last_ply_of(active, seat)):
            raise Refusal("stale_move", "that is not your last move", request.game)
        if why := self._why_not(active, seat):
            raise Refusal("not_allowed", why, request.game)
        if active.players[seat.other].is_human:
            self._wishes[active] = _Wish(seat, active.game.board.moves)
            _tell(active, seat, "asked", active.game.board.moves)
        else:
            self._take_back(active, seat)

    def remind(self, peer: Peer) -> None:
        """Tell a new connection of each request that stands in its player's games."""
        for active in self._active_games.running(peer.playing()):
            if (wish := self._wishes.get(active)) and wish.moves == active.game.board.moves:
                state: _State = "declined" if wish.is_declined else "asked"
                peer.send(TakeBackNews(active.game.id, int(wish.seat), state, wish.moves))

    def answer(self, peer: Peer, answer: AnswerTakeBack) -> None:
        active = self._active_games.find(answer.game)
        seat, moves = active.seat_of(peer.player).other, active.game.board.moves
        # Any move withdraws the request.
        if self._wishes.get(active) != _Wish(seat, moves):
            raise Refusal("no_offer", "that request no longer stands", answer.game)
        if answer.agree:
            self._take_back(active, seat)
        else:
            self._wishes[active] = _Wish(seat, moves, is_declined=True)
            _tell(active, seat, "declined", moves)

    def _take_back(self, active: ActiveGame, seat: Seat) -> None:
        ply = _last_ply_of(active, seat)
        self._wishes.pop(active, None)
        self._counts[active] += 1
        _tell(active, seat, "done", active.game.board.moves[:ply])
        self._active_games.go_back(active, ply)

    def _why_not(self, active: ActiveGame, seat: Seat) -> str:
        if active.terms.rated or not active.players[seat].is_human:
            return "take-backs are for people, in unrated games"
        if active.terms.event:
            return "an event's games have no take-backs"
        if active.terms.scheduled and not active.players[seat.other].is_human:
            return "a scheduled game has no take-backs"
        if _last_ply_of(active, seat) < active.terms.opening:
            return "you have no move to take back"
        if (wish := self._wishes.get(active)) and wish[:2] == (seat, active.game.board.moves):
            return "you have asked already"
        if self._counts[active] >= limits.TAKE_BACKS:
            return f"a game has at most {limits.TAKE_BACKS} take-backs"
        return ""


def _last_ply_of(active: ActiveGame, seat: Seat) -> int:
    board = active.game.board
    return len(board.moves) - (2 if board.to_move is seat else 1)


def _tell(active: ActiveGame, seat: Seat, state: _State, moves: tuple[int, ...]) -> None:
    for player in active.players:
        if player.is_human:
            player.send(TakeBackNews(active.game.id, int(seat), state, moves))
