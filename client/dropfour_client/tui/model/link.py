"""A person's presence on a server: what they have asked for, and what they have been told."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import aclosing
from pathlib import Path

from msgspec.structs import replace

from dropfour_client.local.running import has_hung_up
from dropfour_client.tui.model import notebook
from dropfour_client.tui.model.game import GameView
from dropfour_protocol import Board, Rules, Seat, coaching
from dropfour_protocol import messages as wire
from dropfour_protocol.board import SEATS
from dropfour_protocol.connection import Disconnected, Session
from dropfour_protocol.rules import STANDARD

Event = wire.ToPlayer | Disconnected
Request = wire.Seek | wire.Challenge | wire.Invite | wire.GetInvitation | wire.AcceptInvitation

_REFUSED_MOVES = frozenset({"illegal_move", "not_your_turn", "stale_move"})
# What a person does is sent again until it arrives. Each is harmless if it arrives twice.
_DEEDS: dict[type[wire.ToServer], str] = {
    wire.Move: "move",
    wire.Resign: "resignation",
    coaching.Abort: "leaving",
    coaching.TakeBack: "take-back",
    coaching.AnswerTakeBack: "answer",
    wire.Accept: "answer",
    wire.Decline: "answer",
    wire.Discard: "change",
    wire.JoinEvent: "entry",
}


class Link:
    """Its state is up to date by the time that `listeners` hear of an event.

    With an empty name, it only watches.
    """

    opponent_log: Path | None = None
    private_bot = ""  # The opponent's SPEC, in a private game.

    def __init__(self, url: str, name: str, token: str, *, place: str = "") -> None:
        self.url, self.name, self.token = url, name, token
        self.place = place or url
        self.online = False
        self.rules = Rules()
        self.listeners: list[Callable[[Event], object]] = []
        self.standings: dict[str, wire.Standing] = {}
        self.live = wire.LiveGames((), (), 0)
        self.offers: dict[str, wire.Offer] = {}
        self.games: dict[str, GameView] = {}
        self.request: Request | None = None
        self.last_seek = wire.Seek()
        self.pending = wire.Pending()
        self._deeds: deque[wire.ToServer] = deque()  # Each awaits the pong that follows it.
        self._follows: list[wire.ToServer] = []
        self._events: list[int] = []  # One for each screen that shows an event, the front last.
        self._session = Session(url, wire.Hello(wire.PROTOCOL, name or None, token, "human"))

    @classmethod
    def to_nowhere(cls, rules: Rules = STANDARD) -> "Link":
        """For screens that need no server. It is never run."""
        link = cls("", "", "", place="this machine")
        link.online, link.rules = True, rules
        return link

    async def run(self) -> None:
        """Stay connected until refused for good, or cancelled, which leaves any game."""
        listening = asyncio.ensure_future(self._listen())
        try:
            # Shielded, so that the socket is still open for the resignation.
            await asyncio.shield(listening)
        finally:
            for game in self.games.values():
                self.leave(game)
            listening.cancel()
            await asyncio.wait([listening])

    def send(self, message: wire.ToServer) -> None:
        if type(message) not in _DEEDS:
            self._session.send(message)
        elif not self._deeds or self._deeds[-1] != message:
            self._deeds.append(message)
            if self.online:
                self._deliver(message)

    @property
    def unsent(self) -> str:
        """What the server has yet to receive, as in "move and resignation"."""
        return " and ".join(dict.fromkeys(_DEEDS[type(deed)] for deed in self._deeds))

    def _deliver(self, deed: wire.ToServer) -> None:
        self._session.send(deed)
        self._session.send(wire.Ping())

    def follow_arena(self) -> None:
        self._follows = [wire.GetStandings(follow=True), wire.GetLiveGames(follow=True)]
        for message in self._follows:
            self.send(message)

    def follow_event(self, number: int) -> None:
        self._events.append(number)
        self._follow_front_event()

    def unfollow_event(self, number: int) -> None:
        """A connection follows one event, so it goes back to that of the screen below."""
        self._events.remove(number)
        if not self._events:
            self.send(wire.GetEvent(number))
        self._follow_front_event()

    def _follow_front_event(self) -> None:
        if self._events:
            self.send(wire.GetEvent(self._events[-1], follow=True))

    def ask_for_game(self, request: Request) -> None:
        self.request = request
        if isinstance(request, wire.Seek):
            self.last_seek = request
        elif isinstance(request, wire.Challenge):
            offer = self.offers.get(request.opponent)
            is_plain = not (request.moves or request.move_ms or request.bank_ms)
            if offer and is_plain and offer.rated == (request.rated is not False):
                self.answer(offer.challenger, accept=True)
                return
        self.send(request)

    def cancel_request(self) -> None:
        self.request = None
        self.send(wire.Cancel(keep_invitation=True))

    def answer(self, challenger: str, *, accept: bool) -> None:
        self.offers.pop(challenger, None)
        self.send(wire.Accept(challenger) if accept else wire.Decline(challenger))

    def can_play(self, game: GameView) -> bool:
        return self.online and game.awaits_us

    def play(self, game: GameView, column: int) -> None:
        self._send_as_mover(game, game.board.to_move, game.play(column))

    def resign(self, game: GameView) -> None:
        if game.is_ours_to_finish:
            self._send_as_mover(game, game.board.to_move, wire.Resign(game.id))

    def leave(self, game: GameView) -> None:
        """A window that was closed has only lost its connection, and its user may come back."""
        if not has_hung_up():
            if game.may_abort:
                self.send(coaching.Abort(game.id))
            self.resign(game)  # After an abort that went through, this finds no game.

    def take_back(self, game: GameView) -> None:
        self.send(coaching.TakeBack(game.id, game.last_ply_of(game.seats[0])))

    def faces_a_person(self, game: GameView) -> bool:
        """One who is not at this keyboard."""
        row = self.standings.get(game.opponent)
        return row is None or row.kind != "bot"

    def watch(self, summary: wire.GameSummary) -> GameView:
        game = GameView(summary.game, summary.players, summary.rated, (), Board(rules=self.rules))
        self.games[game.id] = game
        self.send(wire.Watch(game.id))
        return game

    def forget(self, game: GameView) -> None:
        """Stop keeping a game up to date, unless we are still playing it."""
        if self.games.get(game.id) is game and not game.is_ours_to_finish:
            del self.games[game.id]
            if game.end is None:
                self.send(wire.Unwatch(game.id))

    def _seats(self, own: Seat) -> tuple[Seat, ...]:
        return (own,)

    def _send_as_mover(self, game: GameView, mover: Seat, message: wire.ToServer) -> None:
        self.send(message)

    async def _listen(self) -> None:
        async with aclosing(self._session.events()) as events:
            async for event in events:
                self._take_in(event)
                for listener in tuple(self.listeners):
                    listener(event)

    def _take_in(self, event: Event) -> None:
        match event:
            case wire.Welcome():
                self.online, self.name, self.rules = True, event.name or self.name, event.rules
                self.pending = wire.Pending()
                self._ask_again()
            case wire.Pong() if self._deeds:
                self._deeds.popleft()
            case wire.Pending():
                self.pending = event
            case Disconnected():
                self.online = False
                self.offers.clear()
            case wire.Standings():
                self.standings = {row.name: row for row in event.rows}
            case wire.LiveGames():
                self.live = event
            case wire.Offer():
                self.offers[event.challenger] = event
            case wire.Withdrawn():
                self.offers.pop(event.challenger, None)
            case wire.Start():
                self._start(event)
            case wire.Invitation() if isinstance(self.request, wire.Invite):
                # Inviting again after a reconnection would spoil the link that has been sent.
                self.request = wire.GetInvitation(event.code)
            case wire.Turn() | wire.Position() | wire.Away() | wire.End() | wire.Rating():
                if game := self.games.get(event.game):
                    game.hear(event, time.monotonic())
                    if isinstance(event, wire.End):
                        notebook.note_loss(game)
            case coaching.TakeBackNews() if game := self.games.get(event.game):
                game.hear_of_take_back(event)
            case wire.Error(game=None):
                self.request = None
            case wire.Error(game=str(game_id)) if game := self.games.get(game_id):
                if event.code in _REFUSED_MOVES:
                    game.take_back()
                elif event.code == "unknown_game":
                    game.hear(wire.End(game_id, (), "aborted"), time.monotonic())

    def _ask_again(self) -> None:
        for deed in self._deeds:
            self._deliver(deed)
        self._follow_front_event()
        for message in self._follows:
            self.send(message)
        for game in self.games.values():
            if not game.seats and game.end is None:
                self.send(wire.Watch(game.id))
        if self.request:
            self.ask_for_game(self.request)

    def _start(self, start: wire.Start) -> None:
        if start.game not in self.games:
            seat = SEATS[start.seat]
            players = (start.opponent, self.name) if seat else (self.name, start.opponent)
            self.games[start.game] = GameView(
                start.game, players, start.rated, self._seats(seat), Board(rules=self.rules)
            )
            self.games[start.game].is_in_event = bool(start.event)
            self.offers.pop(start.opponent, None)
            self.cancel_request()
        self.games[start.game].hear(start, time.monotonic())
        # Only a watcher is told both clocks.
        self.send(wire.Watch(start.game))


def next_game(game: GameView, *, swap_seats: bool) -> wire.Challenge:
    """On this game's clock, and from its opening."""
    seat = game.seats[0].other if swap_seats else game.seats[0]
    moves = () if game.rated else game.board.moves[: game.opening]
    move_ms, bank_ms = game.clock or (None, None)
    return wire.Challenge(game.opponent, 1 if seat else 0, game.rated, move_ms, bank_ms, moves)


def resumption(game: wire.PausedGame | GameView) -> wire.Challenge:
    if isinstance(game, GameView):
        return replace(next_game(game, swap_seats=False), moves=game.board.moves)
    move_ms, bank_ms = game.clock or (None, None)
    return wire.Challenge(game.opponent, game.seat, False, move_ms, bank_ms, game.moves)
