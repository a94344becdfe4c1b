"""`dropfour match`, in the caller's process."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from dropfour.results import MatchResult, Replay
from dropfour.sides import Side, read_rules, read_side, whole_number
from dropfour_bots.adapters.callers import CallersBot
from dropfour_bots.adapters.seeding import generators_kept
from dropfour_bots.adapters.timed import BotInThread
from dropfour_bots.isolation import usage
from dropfour_bots.spec import Spec
from dropfour_client.display.progress import note, progress
from dropfour_client.games.openings import DEFAULT_OPENINGS, parse_openings
from dropfour_client.lab.match.forfeits import Forfeits, log_paths
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.plan import DEFAULT_GAMES, DEFAULT_MOVE_MS, MOST_GAMES, MatchPlan
from dropfour_client.lab.match.report import headline
from dropfour_client.lab.match.sprt import Sprt
from dropfour_client.lab.match.tally import MatchTally, Played
from dropfour_client.local.repeating import new_seed
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.messages import MAX_CLOCK_MS
from dropfour_protocol.rules import STANDARD


def match(
    a: Side,
    b: Side,
    *,
    games: int | None = None,
    seed: int | None = None,
    move_ms: int = DEFAULT_MOVE_MS,
    bank_ms: int = 0,
    openings: str | Path = DEFAULT_OPENINGS,
    rules: Rules | str = STANDARD,
    sprt: bool = False,
    elo0: float | None = None,
    elo1: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
) -> MatchResult:
    """Find out which of two bots is stronger. Each is a SPEC, a function or a `Bot`.

    The options are those of `dropfour match`, and the same seed gives the same games: 100 of them
    or, with `sprt`, as many as it takes. Ctrl-C returns the games that were finished.

    A function or a `Bot` runs in this process, and its exceptions reach the caller. It loses a
    game by answering late, but it cannot be stopped, so one that never returns hangs the match.
    """
    bounds = {"elo0": elo0, "elo1": elo1, "alpha": alpha, "beta": beta}
    given = {name: value for name, value in bounds.items() if value is not None}
    test = Sprt(**given) if sprt or given else None
    if games is None:
        games = MOST_GAMES if test else DEFAULT_GAMES
    sides = read_side(a), read_side(b)
    plan = _plan(sides, games, seed, move_ms, bank_ms, rules)
    running = Match(plan, parse_openings(str(openings), plan.rules), test)
    played: list[Played] = []
    try:
        _play(running, sides, played)
    except KeyboardInterrupt:
        # It may have come in the middle of counting a game.
        running.tally = MatchTally()
        for game in played:
            running.tally.add(game)
        note(f"Interrupted after {len(played):,} games")
    return MatchResult._of(running, played)


def play(
    a: Side,
    b: Side,
    *,
    seed: int | None = None,
    move_ms: int = DEFAULT_MOVE_MS,
    bank_ms: int = 0,
    openings: str | Path = "empty",
    rules: Rules | str = STANDARD,
) -> Replay:
    """Play one game, in which `a` has the first seat: the first game of the same `match`."""
    sides = read_side(a), read_side(b)
    plan = _plan(sides, 1, seed, move_ms, bank_ms, rules)
    played: list[Played] = []
    _play(Match(plan, parse_openings(str(openings), plan.rules)), sides, played)
    return Replay._of(played[0])


def _plan(
    sides: Sequence[Spec | CallersBot],
    games: int,
    seed: int | None,
    move_ms: int,
    bank_ms: int,
    rules: Rules | str,
) -> MatchPlan:
    a, b = (side if isinstance(side, Spec) else Spec("python", side.name) for side in sides)
    plan = MatchPlan(
        (a, b),
        games=whole_number("games", games, 1, MOST_GAMES),
        move_ms=whole_number("move_ms", move_ms, 0, MAX_CLOCK_MS),
        bank_ms=whole_number("bank_ms", bank_ms, 0, MAX_CLOCK_MS),
        seed=new_seed() if seed is None else whole_number("seed", seed, -(2**63), 2**63 - 1),
        rules=read_rules(rules),
    )
    if not (move_ms or bank_ms):
        raise DropfourError("move_ms=0 leaves no time; give the game's time as bank_ms")
    return replace(plan, logs=log_paths("match", a, b))


def _play(running: Match, sides: Sequence[Spec | CallersBot], played: list[Played]) -> None:
    plan = running.plan
    assert plan.logs
    forfeits, total = Forfeits(plan.logs, note), None if running.sprt else plan.games
    given = [_timed(side) if isinstance(side, CallersBot) else None for side in sides]
    with (
        generators_kept() if any(given) else nullcontext(),
        progress("games", total, lambda: headline(running)) as meter,
    ):

        def on_game(game: Played) -> None:
            played.append(game)
            forfeits.add(game)
            meter.advance()

        running.play(on_game, given=given, in_thread=True)


def _timed(side: CallersBot) -> BotInThread:
    bot = BotInThread(side.name, lambda: side, usage.of_this_thread, is_cold=True)
    bot.start()
    return bot
