"""What a league's accounts have handed in, as a table and as a folder for `tournament`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from dropfour_bots.isolation.programs import storable
from dropfour_client.local.uploading import download
from dropfour_protocol import DropfourError
from dropfour_protocol.accounts import GetLeague, League, LeagueRow
from dropfour_protocol.connection import Connection
from dropfour_protocol.errors import listed
from dropfour_protocol.files import replacing
from dropfour_protocol.uploads import GetUploads, Uploads

_DAY = 86_400


async def fetch_league(operator: Connection, as_of: float | None = None) -> League:
    league = await operator.ask(GetLeague(0, as_of), League)
    while len(league.rows) < league.total:
        page = await operator.ask(GetLeague(len(league.rows), as_of), League)
        league.rows, league.total = league.rows + page.rows, page.total
    return league


async def export(operator: Connection, rows: Sequence[LeagueRow], folder: Path) -> None:
    """Write a folder for each bot, named after its student. Nothing is written if one is gone."""
    paths: dict[Path, LeagueRow] = {}
    for row in rows:
        student = row.issued_to or row.name
        # A student's other bots keep the student's name, so that `tournament` sees the doubt.
        shares = row.name != student and sum(one.issued_to == student for one in rows) > 1
        name = storable(f"{student}_{row.name}" if shares else student)
        name = "_" * name.startswith(".") + name  # A player may be called `..`.
        if (other := paths.setdefault(folder / name, row)) is not row:
            raise DropfourError(f"{row.name} and {other.name} would share a folder; rename one")
    gone = []
    for row in rows:
        kept = (await operator.ask(GetUploads(row.name), Uploads)).versions
        if row.handed_in not in {one.version for one in kept}:
            gone.append(f"{row.name} (version {row.handed_in})")
    if gone:
        raise DropfourError(f"the server no longer keeps {listed(gone)}; give a later --as-of")
    for path, row in paths.items():
        file, data = await download(operator, row.name, row.handed_in or 0)
        with replacing(path / storable(file)) as saved:
            saved.write(data)


def with_time_left(rows: Sequence[LeagueRow], deadline: float | None, now: float) -> list[str]:
    """The names whose own deadline is still to come."""
    if deadline is None:
        return []
    return [row.name for row in rows if now < deadline + row.extra_days * _DAY]


def remarks(rows: Sequence[LeagueRow]) -> Iterator[str]:
    groups = {
        "Handed in nothing": [row for row in rows if row.handed_in is None],
        "Still waiting for a verdict": [
            row for row in rows if row.latest and row.latest.verdict == "waiting"
        ],
    }
    for what, group in groups.items():
        if group:
            yield f"{what} ({len(group)}): {', '.join(row.name for row in group)}"
