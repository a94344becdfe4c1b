"""Games with no server: the referee's rulings, on bots that this thread calls.

A built-in bot or a caller's function runs in this process. An outside bot still has its own.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from dropfour_bots.adapters.callers import CallersBot
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.bot import Bot, Game, Result
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import Log, load_bot
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import make_turn
from dropfour_client.lab.match.tally import Played
from dropfour_client.local.repeating import starting_players
from dropfour_protocol import Board, Outcome, Reason, Rules
from dropfour_protocol.board import SEATS
from dropfour_protocol.messages import GRACE_MS, GameRecord, Schedule
from dropfour_server import referee
from dropfour_server.clock import Clock, TimeControl


@contextmanager
def loaded(
    spec: Spec, conditions: Conditions, limits: Limits, log: Path | None = None
) -> Iterator[Bot]:
    """What the bot prints goes to `log`, or else nowhere."""
    with ExitStack() as stack:
        write: Log = _ignore
        if log:
            file = stack.enter_context(log.open("a", 1, encoding="utf-8"))
            write = lambda line: print(line, file=file)  # noqa: E731
        if spec.is_built_in:
            bot = load_bot(spec, conditions=conditions)
        else:
            with starting_players():
                limits = replace(limits, shares_cores=True)
                bot = load_bot(spec, log=write, limits=limits, conditions=conditions)
        yield stack.enter_context(closing(bot))


def play_games(
    bots: Sequence[Bot], orders: Iterable[Schedule], rules: Rules, first_number: int = 0
) -> Iterator[Played]:
    """`bots` are A and B, who swap seats as the orders do."""
    seatings = bots, bots[::-1]
    # A caller's bot has had no warm-up move, so its first move is not timed.
    cold: set[Bot] = {bot for bot in bots if isinstance(bot, CallersBot)}
    for number, order in enumerate(orders, first_number):
        yield Played(number, *play_game(seatings[number % 2], order, rules, cold))


def play_game(
    bots: Sequence[Bot], order: Schedule, rules: Rules, cold: set[Bot] | None = None
) -> tuple[GameRecord, Fault | None]:
    """`bots` are in seat order. Those that are `cold` are not timed on their next move."""
    board, names = Board.after(order.opening, rules), order.players
    for seat, bot in zip(SEATS, bots, strict=True):
        bot.game_started(Game(order.game, seat, names[1 - seat], board, rated=False))
    game, fault = _moves(bots, order, board, cold or set())
    assert game.outcome is not None
    winner, reason = game.outcome
    for seat, bot in zip(SEATS, bots, strict=True):
        bot.game_ended(Result(order.game, seat, names[1 - seat], game.board, winner, str(reason)))
    first, second = game.clocks
    record = GameRecord(
        order.game,
        names,
        game.board.moves,
        None if winner is None else int(winner),
        str(reason),
        opening=len(order.opening),
        used_ms=(first.used_ms, second.used_ms),
        ended_at=time.time(),
        rules=rules,
    )
    return record, fault


def _moves(
    bots: Sequence[Bot], order: Schedule, board: Board, cold: set[Bot]
) -> tuple[referee.GameState, Fault | None]:
    move_ms = order.move_ms or 0
    clock = Clock.start(TimeControl(move_ms, order.bank_ms or 0), GRACE_MS)
    seeds = referee.turn_seeds(order.seed or 0, board.rules)
    # The game's time passes only while a bot thinks.
    game = referee.GameState.begin(order.game, board, (clock, clock), 0.0)
    while game.outcome is None:
        ply = len(game.board.moves)
        seat, bank_ms = SEATS[ply & 1], int(game.mover_clock.bank_ms)
        turn = make_turn(
            game.board, move_ms=move_ms, bank_ms=bank_ms, seed=seeds[ply], game=game.id
        )
        began = time.perf_counter()
        try:
            column = bots[seat].choose(turn)
        except Forfeit as forfeit:
            now_ms = game.turn_began_ms + (time.perf_counter() - began) * 1000
            outcome = Outcome(seat.other, Reason(forfeit.cause))
            return referee.end(game, outcome, now_ms), forfeit.fault
        spent_ms = (time.perf_counter() - began) * 1000
        if cold and bots[seat] in cold:
            cold.remove(bots[seat])
            spent_ms = 0.0
        game = referee.play(game, seat, ply, column, game.turn_began_ms + spent_ms)
    return game, None


def _ignore(line: str) -> None:
    pass
