"""Games on a server of our own: against any bot, or between two people at one keyboard."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from msgspec.structs import replace

from dropfour_bots.isolation.process import ChildFailed
from dropfour_bots.spec import Spec
from dropfour_client.local.identity import new_token
from dropfour_client.local.logs import log_path
from dropfour_client.local.processes import OwnServer, bot_process, private_server
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Event, Link, Request
from dropfour_protocol import DropfourError, Seat, coaching
from dropfour_protocol import messages as wire
from dropfour_protocol.board import SEATS
from dropfour_protocol.connection import Session
from dropfour_protocol.names import name_key, nearest_name
from dropfour_protocol.rules import STANDARD, Rules

Clock = tuple[int, int]  # A bot's move_ms and bank_ms.

_HOST, _GUEST = "Player 1", "Player 2"
_LEARNER_CURE = "if an arena is running here, play the learner from its lobby, with key 5"


@asynccontextmanager
async def private_game(
    opponent: Spec | None,
    *,
    name: str,
    clock: Clock | None = None,
    rules: Rules = STANDARD,
    start: wire.Challenge | None = None,
) -> AsyncIterator[Link]:
    """A link that asks for its first game once it runs. With no `opponent`, two people play.

    `start` gives that game's seat and position.
    """
    start = start or wire.Challenge("", seat=0, rated=False)
    async with private_server(rules=rules) as server:
        if opponent is None:
            yield _SharedKeyboard(server, start)
            return
        bot_name = _bot_name(opponent, besides=name)
        async with bot_process(
            opponent,
            server.url,
            name=bot_name,
            token=server.operator_token,
            log=(log := log_path("opponent")),
        ) as bot:
            try:
                await bot.ready()
            except ChildFailed as failure:
                if opponent.uses_house_memory and failure.fault.kind == "in_use":
                    raise DropfourError(f"{failure}; {_LEARNER_CURE}") from None
                raise
            link = _AgainstBot(server, name, replace(start, opponent=bot_name), clock)
            link.opponent_log, link.private_bot = log, str(opponent)
            yield link


def _bot_name(spec: Spec, *, besides: str) -> str:
    shown = (f"{key} {spec.options[key]}" for key in ("depth", "level") if spec.options.get(key))
    name = nearest_name(" ".join((spec.label, *shown)))
    return nearest_name(f"bot {name}") if name_key(name) == name_key(besides) else name


class _AgainstBot(Link):
    def __init__(
        self, server: OwnServer, name: str, start: wire.Challenge, clock: Clock | None
    ) -> None:
        super().__init__(server.url, name, server.operator_token, place="private game")
        self._clock = clock
        self.request = start

    def faces_a_person(self, game: GameView) -> bool:
        return False

    def ask_for_game(self, request: Request) -> None:
        if isinstance(request, wire.Challenge):
            if self._clock:
                request = replace(request, move_ms=self._clock[0], bank_ms=self._clock[1])
            super().ask_for_game(request)


class _SharedKeyboard(Link):
    """The host hears everything. The guest's connection only carries the other side's moves."""

    def __init__(self, server: OwnServer, start: wire.Challenge) -> None:
        super().__init__(server.url, _HOST, new_token(), place="two at one keyboard")
        self._guest = Session(server.url, wire.Hello(wire.PROTOCOL, _GUEST, new_token(), "human"))
        self._operator = Session(server.url, wire.Hello(wire.PROTOCOL, token=server.operator_token))
        self.request = replace(start, opponent=_GUEST)

    async def run(self) -> None:
        async with _attending(self._guest), _attending(self._operator):
            await super().run()

    def ask_for_game(self, request: Request) -> None:
        # Only a scheduled game leaves two people untimed.
        self.request = request
        swapped = isinstance(request, wire.Challenge) and request.seat == 1
        moves = request.moves if isinstance(request, wire.Challenge) else ()
        players = (_GUEST, _HOST) if swapped else (_HOST, _GUEST)
        self._operator.send(wire.Schedule(secrets.token_hex(8), players, moves))

    def faces_a_person(self, game: GameView) -> bool:
        return False

    def take_back(self, game: GameView) -> None:
        """The last disc, whoever dropped it."""
        self._send_as_mover(game, game.board.to_move.other, coaching.TakeBack(game.id))

    def _take_in(self, event: Event) -> None:
        if isinstance(event, coaching.TakeBackNews) and event.state == "asked":
            agreement = coaching.AnswerTakeBack(event.game, agree=True)
            self._send_as_mover(self.games[event.game], SEATS[1 - event.seat], agreement)
        else:
            super()._take_in(event)

    def _seats(self, own: Seat) -> tuple[Seat, ...]:
        return (own, own.other)

    def _send_as_mover(self, game: GameView, mover: Seat, message: wire.ToServer) -> None:
        (self if mover == game.seats[0] else self._guest).send(message)


@asynccontextmanager
async def _attending(session: Session) -> AsyncIterator[None]:
    """Keep a session connected, from its welcome on, and ignore what it is told."""
    async with aclosing(session.events()) as events:

        async def ignore() -> None:
            async for _ in events:
                pass

        await anext(events)
        ignoring = asyncio.create_task(ignore())
        try:
            yield
        finally:
            ignoring.cancel()
            await asyncio.wait([ignoring])
