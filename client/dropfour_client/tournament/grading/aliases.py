"""The results again under other names, with nothing left that tells who anyone is."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count, product
from pathlib import Path

import msgspec

from dropfour_bots.registry import BUILT_IN
from dropfour_client.display.words import one_line
from dropfour_client.formats.class_list import column_headed, read_class_list
from dropfour_client.formats.sheet import cell_of
from dropfour_client.tournament.grading.matching import Matcher
from dropfour_client.tournament.intake.entries import numbered
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.model import Entry, PlayedGame, TournamentError
from dropfour_client.tournament.standings import TournamentResults
from dropfour_protocol.files import replacing
from dropfour_server.events.standings import Crosstable

RANDOM = "random"
OFF = "off"

_DRAWN = "aliases.json"
_HEADINGS = ("alias", "nickname", "pseudonym", "teamname", "team", "botname", "groupname", "group")
_COLOURS = "Azure Bronze Cobalt Copper Crimson Golden Indigo Ivory Lilac Mauve Ochre Teal"
_ANIMALS = (
    "Alpaca Badger Beaver Bison Cheetah Condor Dolphin Egret Ferret Gazelle Gecko Ibis Jackal "
    "Koala Lemur Lynx Marmot Narwhal Ocelot Otter Panda Pelican Puffin Tapir Toucan Walrus"
)


def read_aliases(path: Path, found: Sequence[Found]) -> dict[str, str]:
    """The alias of each entry that the file has one for."""
    listing = read_class_list(path)
    table = listing.sheet.table
    column = column_headed(table, _HEADINGS)
    if column is None and len(table.names) != 2:
        raise TournamentError(f"no column of {path} is headed Alias or Team; head one so")
    matcher = Matcher(listing, (person for one in found for person in one.people))
    aliases = {}
    for one in found:
        rows = [student.row for person in one.people for student in matcher.find(person)]
        given = {one_line(cell_of(row, 1 if column is None else column)) for row in rows} - {""}
        if len(given) > 1:
            raise TournamentError(
                f"{path} gives {one.entry.name} several aliases, {' and '.join(sorted(given))}; "
                "give a group's members the same one"
            )
        if given:
            aliases[one.entry.name] = given.pop()
    if not aliases:
        raise TournamentError(f"no entrant matches a row of {path}; give it their ids or names")
    return aliases


def completed(given: Mapping[str, str], entries: Sequence[Entry], folder: Path) -> dict[str, str]:
    """An alias for everyone. Those drawn are kept in `folder`, so that the next run has them too.

    They owe nothing to the seed, which the report shows.
    """
    try:
        drawn = msgspec.json.decode((folder / _DRAWN).read_bytes(), type=dict[str, str])
    except (OSError, msgspec.DecodeError):
        drawn = {}
    public = {entry.name: entry.name for entry in entries if is_public(entry)} | dict(given)
    lacking = [entry.name for entry in entries if entry.name not in public.keys() | drawn.keys()]
    if lacking:
        drawn |= zip(lacking, _draw(len(lacking), {*drawn.values(), *public.values()}), strict=True)
        with replacing(folder / _DRAWN, private=True) as file:
            file.write(msgspec.json.encode(drawn))
    names = [entry.name for entry in entries]
    return dict(zip(names, numbered([(drawn | public)[name] for name in names]), strict=True))


def is_public(entry: Entry) -> bool:
    """A built-in bot is nobody's, unless its name holds a file's."""
    return entry.kind in BUILT_IN and (entry.name == entry.kind or not BUILT_IN[entry.kind].state)


def disguised(
    results: TournamentResults, games: Iterable[PlayedGame], aliases: Mapping[str, str]
) -> tuple[TournamentResults, list[PlayedGame]]:
    """Notes and thoughts go, since they may quote anything, as does any order by real names."""
    change = msgspec.structs.replace
    played = [
        change(game, players=(first, second), ended_at=0.0, fault=None, thoughts=())
        for game in games
        for first, second in [map(aliases.__getitem__, game.players)]
    ]
    played.sort(key=lambda game: (sorted(game.players), game.round, game.players))
    rows = [change(row, name=aliases[row.name], source="", log="", note="") for row in results.rows]
    rows.sort(key=lambda row: (row.order, row.name))
    if results.competition:
        rows.sort(key=lambda row: row.rank or len(aliases) + 1)
    gauntlet = {aliases[entry.name] for entry in results.plan.entries if entry.in_gauntlet}
    entries = tuple(Entry(row.name, "", in_gauntlet=row.name in gauntlet) for row in rows)
    table = Crosstable(row.name for row in rows)
    for game in played:
        for seat, name in enumerate(game.players):
            table.add(name, game.players[1 - seat], game.points(seat))
    tie_breaks = {aliases[name]: text for name, text in results.tie_breaks.items()}
    plan = change(results.plan, entries=entries)
    if competition := results.competition:
        competition = change(competition, entrants=[aliases[n] for n in competition.entrants])
    shown = replace(results, plan=plan, rows=rows, table=table, tie_breaks=tie_breaks, doubts={})
    return replace(shown, competition=competition), played


def _draw(number: int, taken: set[str]) -> list[str]:
    pairs = list(map(" ".join, product(_COLOURS.split(), _ANIMALS.split())))
    free: list[str] = []
    for turn in count(1):
        free += {name if turn == 1 else f"{name} {turn}" for name in pairs} - taken
        if len(free) >= number:
            break
    return secrets.SystemRandom().sample(free, number)
