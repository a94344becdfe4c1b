"""Loading a bot for `check` or `think`, where it learns nothing and its prints are shown."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.output import to_standard_error
from dropfour_bots.spec import Spec
from dropfour_client.games.loaded import loaded
from dropfour_protocol.files import FileInUse


@contextmanager
def loaded_for_practice(spec: Spec, conditions: Conditions, limits: Limits) -> Iterator[TimedBot]:
    load = partial(
        loaded, conditions=conditions, limits=limits, log=to_standard_error, in_thread=True
    )
    with ExitStack() as held:
        try:
            bot = held.enter_context(load(spec))
        except FileInUse:
            # Practice teaches nothing, so reading a memory that another learner holds will do.
            bot = held.enter_context(load(spec.frozen()))
        yield bot
