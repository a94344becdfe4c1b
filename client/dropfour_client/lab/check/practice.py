"""Loading a bot for `check` or `think`, where it learns nothing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.output import to_standard_error
from dropfour_bots.spec import Spec
from dropfour_client.display.progress import note
from dropfour_client.games.loaded import Log, loaded
from dropfour_client.local.logs import log_path
from dropfour_protocol.files import FileInUse
from dropfour_protocol.names import nearest_name


@contextmanager
def loaded_for_practice(
    spec: Spec, conditions: Conditions, limits: Limits, prints: Log | None = None
) -> Iterator[TimedBot]:
    """What it prints goes to standard error, or else to `prints`."""
    load = partial(
        loaded,
        conditions=conditions,
        limits=limits,
        log=to_standard_error,
        prints=prints,
        in_thread=True,
    )
    with ExitStack() as held:
        try:
            bot = held.enter_context(load(spec))
        except FileInUse:
            # Practice teaches nothing, so reading a memory that another learner holds will do.
            bot = held.enter_context(load(spec.frozen()))
        yield bot


@contextmanager
def keeping_prints(command: str, spec: Spec) -> Iterator[Log]:
    """A log file for a bot's prints, which would bury a verdict. If there are any, it is named."""
    path = log_path(f"{command}-{nearest_name(spec.label)}")
    with path.open("w", encoding="utf-8", buffering=1) as file:
        try:
            yield partial(print, file=file)
        finally:
            if file.tell():
                note(f"What it printed is in {path}")
