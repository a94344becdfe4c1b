"""Playing a match's games on this machine."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import repeat

from dropfour_bots.adapters.timed import TimedBot
from dropfour_client.display.progress import note
from dropfour_client.games.loaded import loaded
from dropfour_client.games.openings import Opening
from dropfour_client.games.replays import Replays
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.tally import SIDES, MatchTally, Played
from dropfour_protocol import Rules
from dropfour_protocol.messages import Schedule
from dropfour_protocol.temporary import private_folder

# A table plays on while another finishes a long game.
_GAMES_AHEAD = 16


def play_match(
    plan: MatchPlan,
    openings: Iterable[Opening] | None = None,
    *,
    given: Sequence[TimedBot | None] = (None, None),
    in_thread: bool = False,
) -> Generator[Played, None, None]:
    """Load the bots, and yield the games in order. They start empty unless told otherwise.

    A bot that is `given` plays for its side. `in_thread` is as for `loaded`.
    """
    orders = enumerate(plan.orders(repeat(()) if openings is None else openings))
    play = partial(play_numbered, Replays(note), plan.rules)
    with ExitStack() as held:
        specs = list(plan.specs)
        if plan.has_memory:
            specs = plan.lent_specs(held.enter_context(private_folder()))

        def load(side: int, *, is_first: bool) -> TimedBot:
            log: Callable[[str], None] = _ignore
            if plan.logs:
                file = held.enter_context(plan.logs[side].open("a", 1, encoding="utf-8"))
                log = partial(print, file=file)
            conditions = plan.conditions(advised=is_first)
            bot = held.enter_context(
                loaded(specs[side], conditions, plan.limits, log=log, say=note, in_thread=in_thread)
            )
            if is_first and bot.advice:
                note(f"{plan.titles[side]}: {bot.advice}")
            return bot

        tables = [
            [given[side] or load(side, is_first=not table) for side in SIDES]
            for table in range(plan.tables)
        ]
        if len(tables) > 1:
            yield from _side_by_side([partial(play, bots) for bots in tables], orders)
        else:
            for number, order in orders:
                yield play(tables[0], number, order)


def tally_match(
    plan: MatchPlan, on_game: Callable[[Played], None], *, in_thread: bool = False
) -> MatchTally:
    """Play every game, from the empty board."""
    tally = MatchTally()
    with closing(play_match(plan, in_thread=in_thread)) as games:
        for game in games:
            tally.add(game)
            on_game(game)
    return tally


def play_numbered(
    replays: Replays, rules: Rules, bots: Sequence[TimedBot], number: int, order: Schedule
) -> Played:
    """`bots` are A and B, who swap seats as the orders do."""
    record, fault = replays.play(bots[::-1] if number % 2 else bots, order, rules)
    return Played(number, record, fault, order.seed)


def _side_by_side(
    tables: Sequence[Callable[[int, Schedule], Played]], orders: Iterable[tuple[int, Schedule]]
) -> Iterator[Played]:
    """Each table has a thread, and they take the pairs of games in turn."""
    from concurrent.futures import Future, ThreadPoolExecutor

    threads, due = [ThreadPoolExecutor(1) for _ in tables], deque[Future[Played]]()
    try:
        for number, order in orders:
            table = number // 2 % len(tables)
            due.append(threads[table].submit(tables[table], number, order))
            if len(due) > _GAMES_AHEAD * len(tables):
                yield due.popleft().result()
        while due:
            yield due.popleft().result()
    finally:
        # Closing the bots ends the games that are under way.
        for thread in threads:
            thread.shutdown(wait=False, cancel_futures=True)


def _ignore(line: str) -> None:
    pass
