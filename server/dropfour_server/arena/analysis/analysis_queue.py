"""The queue of questions for the analysis processes. The server itself never searches."""

from collections.abc import Callable
from dataclasses import dataclass

from dropfour_protocol import Rules
from dropfour_protocol import coaching as wire
from dropfour_protocol.messages import Error
from dropfour_server import limits
from dropfour_server.arena.analysis import advice
from dropfour_server.arena.analysis.fair_queue import FairQueue
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.peers import Peer, Player
from dropfour_server.refusal import Refusal

_BUSY = Error("analysis_busy", "too many questions are waiting for analysis; try again shortly")
_AWAY = Error("no_analysis", "the server's analysis is not answering; try again shortly")


@dataclass(eq=False, slots=True)
class _Asked:
    peer: Peer
    user: Player | None  # All who have no name at one address are one user.
    question: wire.Question
    deliver: Callable[[wire.Answer], None]
    expires_ms: float
    is_answered: bool = False

    def answer(self, answer: wire.Answer) -> None:
        if not (self.is_answered or self.peer.has_left):
            self.deliver(answer)
        self.is_answered = True


class AnalysisQueue:
    def __init__(
        self, active_games: ActiveGames, now_ms: Callable[[], float], rules: Rules
    ) -> None:
        self._active_games = active_games
        self._now_ms = now_ms
        self._rules = rules
        self._waiting: FairQueue[_Asked] = FairQueue(
            most=limits.WAITING_QUESTIONS, most_per_user=limits.WAITING_QUESTIONS_PER_USER
        )
        self._analysts: dict[Peer, _Asked | None] = {}
        # Called whenever a question finds no process. Without it, such a question is refused.
        self.start_analyst: Callable[[], None] | None = None

    def ask(self, peer: Peer, question: wire.Question) -> None:
        advice.require_not_playing(peer, self._active_games)
        request_id = peer.request_id
        self._add(peer, question, lambda answer: peer.answer(answer, request_id))

    def hint(self, peer: Peer, request: wire.GetHint) -> None:
        active = self._active_games.find(request.game)
        board = active.game.board
        if active.seat_of(peer.player) != board.to_move:
            raise Refusal("not_your_turn", "it is your opponent's turn", request.game)
        if active.terms.counts or not active.mover.is_human:
            raise Refusal("not_allowed", "hints are for people, in unrated games", request.game)

        def deliver(answer: wire.Answer) -> None:
            if isinstance(answer, Error):
                peer.send(Error(answer.code, answer.message, request.game))
            elif isinstance(answer, wire.Analysis) and active.game.board == board:
                for player in active.players:
                    if player.is_human:
                        player.send(wire.Hint(request.game, answer))

        self._add(peer, wire.Analyse(board.moves), deliver)

    def take_jobs(self, peer: Peer, offer: wire.TakeJobs) -> None:
        peer.require_operator()
        self._analysts.setdefault(peer, None)
        self._hand_out()

    def job_done(self, peer: Peer, done: wire.JobDone) -> None:
        if (asked := self._analysts.get(peer)) is None:
            raise Refusal("not_allowed", "this connection has no job")
        self._analysts[peer] = None
        asked.answer(done.answer)
        self._waiting.send_back(asked.peer.address, asked.user)
        self._hand_out()

    def leave(self, peer: Peer) -> None:
        # Not tried again, since the question may be what ended the process.
        if asked := self._analysts.pop(peer, None):
            asked.answer(_AWAY)

    def tick(self, now_ms: float) -> None:
        expired = self._waiting.remove(lambda asked: asked.expires_ms < now_ms)
        for asked in expired + [asked for asked in self._analysts.values() if asked]:
            if asked.expires_ms < now_ms:
                asked.answer(_AWAY)

    def _add(
        self, peer: Peer, question: wire.Question, deliver: Callable[[wire.Answer], None]
    ) -> None:
        peer.budget.spend(limits.REQUEST_POINTS)
        if isinstance(question, wire.Analyse | wire.PlayPuzzle):
            board = advice.legal_board(question.moves, self._rules)
            advice.require_not_in_play(board, self._active_games)
        if not self._analysts:
            if self.start_analyst is None:
                raise Refusal("no_analysis", "this server has no analysis process")
            self.start_analyst()
        asked = _Asked(peer, peer.player, question, deliver, self._now_ms() + limits.QUESTION_MS)
        if dropped := self._waiting.add(peer.address, asked.user, asked):
            dropped.answer(_BUSY)
        self._hand_out()

    def _hand_out(self) -> None:
        for analyst in self._analysts:
            while self._analysts[analyst] is None and self._waiting:
                if not (asked := self._waiting.take()).peer.has_left:
                    self._analysts[analyst] = asked
                    analyst.answer(wire.AnalysisJob(asked.question), None)
