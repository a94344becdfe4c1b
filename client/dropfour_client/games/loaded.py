"""Loading a bot to play games, from a SPEC and perhaps a bundle of its files."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.timed import BotInThread, TimedBot
from dropfour_bots.bot import Result
from dropfour_bots.built_in import build_built_in
from dropfour_bots.isolation import usage
from dropfour_bots.isolation.limits import LARGEST_SETTING, Limits
from dropfour_bots.spec import Spec
from dropfour_client.local.interrupts import INTERRUPTS
from dropfour_client.local.repeating import starting_players
from dropfour_protocol.temporary import private_folder

Log = Callable[[str], None]

# Our own bots may compile for a while, and take the memory that their options ask for.
_BUILT_IN_LIMITS = Limits(start_seconds=600, memory_mb=LARGEST_SETTING)


class Printed:
    """A log that keeps its lines until they are taken."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def __call__(self, line: str) -> None:
        self._lines.append(line)

    def take(self) -> str:
        lines = self._lines[:]
        del self._lines[: len(lines)]
        return "".join(f"{line}\n" for line in lines)


class _Learner(BotInThread):
    """A learner that Ctrl-C cannot stop as it learns, so that half a game is never saved."""

    def game_ended(self, result: Result) -> None:
        with INTERRUPTS:
            super().game_ended(result)


@contextmanager
def loaded(
    spec: Spec,
    conditions: Conditions,
    limits: Limits,
    *,
    bundle: bytes | None = None,
    log: Log = lambda line: None,
    say: Log | None = None,
    prints: Log | None = None,
    in_thread: bool = False,
    start: bool = True,
) -> Iterator[TimedBot]:
    """Keep the bot loaded, or raise DropfourError. It plays from a fresh copy of any `bundle`.

    `log` gets our notes on it and, unless they go to `prints`, its own lines. `say` gets the news
    of a long wait. A built-in bot that thinks gets a process, which Ctrl-C can end, unless it is
    wanted `in_thread`. With no `start`, that is left to the caller.
    """
    with ExitStack() as held:
        if bundle is not None:
            spec = _unpacked(spec, bundle, held.enter_context(private_folder()))
        if spec.is_instant or (spec.is_built_in and in_thread):
            build = partial(build_built_in, spec, conditions.rules)
            kind = _Learner if spec.memory else BotInThread
            bot: TimedBot = kind(spec.kind, build, usage.of_own_code)
            bot.watches_clock = not spec.is_instant
        else:
            bot = _in_process(spec, conditions, limits, log, say, prints)
        held.enter_context(closing(bot))
        if start:
            with starting_players():
                bot.start()
        yield bot


def _in_process(
    spec: Spec,
    conditions: Conditions,
    limits: Limits,
    log: Log,
    say: Log | None,
    prints: Log | None,
) -> TimedBot:
    from dropfour_bots.loading import outside_bot  # A match of instant bots is over sooner.

    if spec.is_built_in:
        conditions, limits = replace(conditions, warms_up=False), _BUILT_IN_LIMITS
    bot = outside_bot(spec, log, replace(limits, shares_cores=True), conditions)
    bot.say = say
    if prints:
        bot.divert_prints(prints)
    return bot


def _unpacked(spec: Spec, bundle: bytes, folder: Path) -> Spec:
    from dropfour_bots.submissions.bundles import unpack

    unpack(bundle, folder)
    # A built-in bot may have no process to work there, so its file gets a whole path.
    if state := spec.state:
        return spec.with_options(**{state.option: str(folder / spec.options[state.option])})
    return replace(spec, folder=folder)
