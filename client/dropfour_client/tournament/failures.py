"""Which entries are broken, and whether the course's adapter is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from dropfour_bots.faults import Fault
from dropfour_client.display.words import describe_ending
from dropfour_client.tournament.model import Check, Entry, Plan, PlayedGame, TournamentError
from dropfour_client.tournament.wording import gist


def find_broken(checks: Mapping[str, Check], games: Iterable[PlayedGame]) -> dict[str, Fault]:
    """Each entry that does not load, or that never made a legal move, with the cause."""
    movers, failed = set(), dict[str, Fault]()
    for game in games:
        for seat, name in enumerate(game.players):
            if game.moves_by(seat):
                movers.add(name)
            elif game.is_forfeited_by(seat) and name not in failed:
                failed[name] = game.fault or Fault("crashed", describe_ending(game.reason))
    # The trial speaks for one that was never asked, since all its opponents failed first.
    failed |= {name: check.trial for name, check in checks.items() if check.trial}
    idle = {
        name: replace(fault, summary=f"it never made a legal move: {fault.summary}")
        for name, fault in failed.items()
        if name not in movers
    }
    return idle | {name: check.fault for name, check in checks.items() if check.fault}


def require_sound_adapter(
    plan: Plan, checks: Mapping[str, Check], games: Iterable[PlayedGame]
) -> None:
    """An entry can make the adapter fail too, so one must not be able to stop the grading.

    The fault is the teacher's if no entry gets past it, or if one line fails with most that work.
    """
    adapted = {entry.name: entry for entry in plan.entries if entry.adapted}
    if not adapted:
        return
    broken = find_broken(checks, games)
    working = adapted.keys() - broken.keys()
    places: dict[int, dict[str, Fault]] = defaultdict(dict)
    if not working:
        # A whole class that cannot load lacks something of the course's.
        none_loads = len(adapted) > 1 and all(broken[n].kind == "cannot_load" for n in adapted)
        places[0] = {
            n: broken[n] for n in adapted if none_loads or _may_be_adapters(adapted[n], broken[n])
        }
    for game in games:
        for seat, name in enumerate(game.players):
            fault = game.fault if name in working and game.is_forfeited_by(seat) else None
            if fault and fault.file == adapted[name].adapter:
                places[fault.line].setdefault(name, fault)
    for hit in places.values():
        if 2 * len(hit) > len(working):
            name, fault = next(iter(hit.items()))
            raise TournamentError(
                f"the adapter failed with {len(hit):,} of {len(adapted):,} entries, so nobody is "
                f"graded; mend it or its --include, and add --restart\n  With {name}: {gist(fault)}"
            )


def _may_be_adapters(entry: Entry, fault: Fault) -> bool:
    """An illegal move comes from the adapter, and a file that holds no bot is the adapter."""
    if fault.file:
        return fault.file == entry.adapter
    return fault.kind in ("illegal", "cannot_load") and not fault.limit
