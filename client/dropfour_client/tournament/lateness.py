"""The entries that were too slow for a clock that nobody chose, and the clock that each needs."""

import math
from collections.abc import Iterable, Mapping

from dropfour_client.tournament.model import Answers, Check, Plan, PlayedGame

_MARGIN = 2
_KAGGLES = "--like-kaggle --restart gives it Kaggle's clock"


def too_slow(
    plan: Plan,
    checks: Mapping[str, Check],
    games: Iterable[PlayedGame],
    answers: Iterable[Answers] = (),
) -> dict[str, str]:
    """What the teacher must decide, by name. A bot that never answers needs no other clock."""
    needed = {one.name: one.fault.needed_ms for one in answers if one.fault}
    for game in games:
        if game.fault and game.fault.kind == "timeout":
            name = game.players[game.winner == 0]
            trial = checks[name].trial
            waited = game.fault.needed_ms, trial.needed_ms if trial else 0
            needed[name] = max(needed.get(name, 0), *waited)
    move_ms, doubts = plan.settings.move_ms, {}
    stands = f"--move-ms {move_ms} lets these games stand"
    for entry in plan.entries:
        if longest := needed.get(entry.name):
            enough = f"--move-ms {_round_up(_MARGIN * longest)} --restart gives it more"
            doubts[entry.name] = (
                f"It needed {longest:,} ms for a move, and the default clock gives {move_ms}; "
                f"{_KAGGLES if entry.kind == 'kaggle' else enough}, and {stands}"
            )
        elif checks[entry.name].advice:
            doubts[entry.name] = (
                f"It does not search on the default clock; {_KAGGLES}, and {stands}"
            )
    return doubts


def _round_up(number: int) -> int:
    """To one significant figure."""
    unit: int = 10 ** (len(str(number)) - 1)
    return math.ceil(number / unit) * unit
