"""The results, as files and as text."""

import io
import json
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from dropfour_client.formats.spreadsheet import write_rows
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.report.page import write_page
from dropfour_client.tournament.standings import Row, TournamentResults
from dropfour_protocol.files import replacing

REPORT = "report.html"
GRADEBOOK = "standings.csv"
GRADES = "grades.csv"
UNGRADED = "ungraded.txt"
FEEDBACK = "feedback"
COPIES = "copies.html"

_CROSSTABLE = "crosstable.csv"
_GAMES = "games.jsonl"
_BOUND_LEGEND = "? marks an unbeaten entrant, whose rating may be far higher."
_RATING_COLUMNS = ("rating", "interval", "at_least")
_FIGURES_WIDTH = 56
_PIPE_WIDTH = 160


def remove_outputs(folder: Path) -> None:
    """Old results must not pass for those of a tournament that is still being played."""
    for name in (REPORT, GRADEBOOK, GRADES, UNGRADED, COPIES, _CROSSTABLE, _GAMES):
        (folder / name).unlink(missing_ok=True)
    remove_feedback(folder)


def remove_feedback(folder: Path) -> None:
    for page in (folder / FEEDBACK).glob("*.html"):
        page.unlink()


def where(folder: Path) -> str:
    """What the instructor has left to decide, and the files to open first."""
    path = folder / UNGRADED
    left = f"\n{path.read_text(encoding='utf-8')}\nThis list: {path}\n" if path.exists() else ""
    grades = f"\nGrades to upload: {folder / GRADES}" * (folder / GRADES).exists()
    pages = folder / FEEDBACK
    grades += f"\nA page for each student: {pages}" * any(pages.glob("*.html"))
    left += f"Possible copies, for you alone: {folder / COPIES}\n" * (folder / COPIES).exists()
    return f"{left}Standings: {folder / GRADEBOOK}\nReport: {folder / REPORT}{grades}"


def write_gradebook(standings: TournamentResults, folder: Path) -> None:
    """With a rubric, each part has a last column, for the share of it that was earned."""
    parts = [part.name for part in standings.plan.parts]
    unused = [*_RATING_COLUMNS * (not standings.has_ratings), *["mark"] * (not parts)]
    columns = [name for name in Row.__struct_fields__ if name not in unused]

    def cells(row: Row) -> list[object]:
        earned: list[object] = [round(m.earned, 4) for m in standings.marks.get(row.name, ())]
        return [*(getattr(row, name) for name in columns), *(earned or [None] * len(parts))]

    write_csv(folder / GRADEBOOK, [[*columns, *parts], *map(cells, standings.rows)])


def write_for_class(
    standings: TournamentResults, games: Iterable[PlayedGame], folder: Path, title: str
) -> None:
    """What the students may be shown. `games` is read several times."""
    write_csv(folder / _CROSSTABLE, _crosstable(standings))
    with replacing(folder / _GAMES) as file:
        for number, game in enumerate(standings.counted(games), 1):
            fields = {"game": str(number)} | msgspec.structs.asdict(game)
            del fields["fault"]
            if not (rules := standings.plan.settings.rules).is_standard:
                fields["rules"] = rules
            file.write(msgspec.json.encode(fields) + b"\n")
    with replacing(folder / REPORT) as file:
        write_page(file, standings, games, title)


def as_json(standings: TournamentResults, folder: Path) -> bytes:
    return msgspec.json.encode(
        {
            "folder": str(folder.absolute()).encode(errors="replace").decode(),
            "seed": standings.plan.settings.seed,
            "games": standings.games,
            "confined_games": standings.confined_games,
            "endings": dict(standings.endings),
            "standings": standings.rows,
            "marks": standings.marks,
        }
    )


def found_as_json(found: Iterable[Found]) -> str:
    entries = [
        {
            "name": one.entry.name,
            "source": one.entry.source,
            "plays": one.plays,
            "problem": one.entry.problem,
            "notes": list(filter(None, [one.entry.remark, *one.notes])),
        }
        for one in found
    ]
    return json.dumps({"entries": entries})


def print_table(standings: TournamentResults) -> None:
    """Notes go below, where a narrow terminal has room for them."""
    console = Console()
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    is_rated = standings.has_ratings and not standings.plan.settings.is_graded
    numbers = ["Points", "Score", "W-L-D", "Rating" if is_rated else "95% interval"]
    if parts := standings.plan.parts:
        numbers = [*(f"Part {number}" for number, _ in enumerate(parts, 1)), "Total"]
    tie_breaks = standings.tie_breaks
    ties = [Column("Tie-break", no_wrap=True)] if tie_breaks else []
    room = console.width - _FIGURES_WIDTH - max(map(len, tie_breaks.values()), default=0)
    table = Table(
        Column("#", justify="right"),
        Column("Entrant", max_width=max(room, 12), no_wrap=True),
        *(Column(title, justify="right", no_wrap=True) for title in numbers),
        *ties,
        Column(no_wrap=True),
        box=None,
        pad_edge=False,
    )
    for row in standings.rows:
        if parts and row.mark is None:
            continue
        figures = _marks(standings, row) if parts else _figures(row, is_rated=is_rated)
        status = "" if row.status == "ok" else row.status
        tie = [tie_breaks.get(row.name, "")] if tie_breaks else []
        cells = str(row.rank or "-"), row.name, *figures, *tie, status
        table.add_row(*map(Text, cells))
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
    if parts:
        print("", *(f"Part {n}: {part.name}" for n, part in enumerate(parts, 1)), sep="\n")
    if is_rated and any(row.at_least is not None for row in standings.rows):
        print("", _BOUND_LEGEND, sep="\n")
    if tie_breaks:
        print("", textwrap.fill(standings.tie_break_legend, console.width), sep="\n")
    if notes := [f"{row.name}: {row.note}" for row in standings.rows if row.note]:
        print("", *notes, sep="\n")


def _figures(row: Row, *, is_rated: bool) -> list[str]:
    last = row.rating_text if is_rated else row.interval_text
    return [f"{row.points:g}", row.score_text, f"{row.wins}-{row.losses}-{row.draws}", last]


def _marks(standings: TournamentResults, row: Row) -> list[str]:
    return [*(f"{mark.earned:.0%}" for mark in standings.marks[row.name]), f"{row.mark:.1%}"]


def _crosstable(standings: TournamentResults) -> Iterator[list[object]]:
    names = [row.name for row in standings.rows]
    yield ["name", *names]
    for name in names:
        points = (standings.table.against(name, other) for other in names)
        yield [name, *("" if value is None else f"{value:g}" for value in points)]


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    with replacing(path, private=True) as file:
        # Without the byte-order mark, Excel misreads accents.
        text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
        write_rows(text, rows)
        text.detach()
