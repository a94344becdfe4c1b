import shlex
from pathlib import Path

import click

from dropfour_protocol.files import FileError

_STARTER = '''"""A Dropfour bot. Columns are numbered from 0, at the left."""

from dropfour_bots import Turn


def choose(turn: Turn) -> int:
    """Return the column to play, within turn.time_ms milliseconds."""
    board = turn.board  # board.grid[row][column] is None, 0 or 1; row 0 is the top.
    me, opponent = turn.seat, turn.seat.other

    if wins := board.winning_columns(me):
        return wins[0]
    if threats := board.winning_columns(opponent):
        return threats[0]

    # board.drop returns a new board, so it is safe to look ahead.
    safe = [c for c in board.open_columns if not board.drop(c).winning_columns(opponent)]

    # Your ideas go here. Are some columns better than others?
    return turn.rng.choice(safe or board.open_columns)
'''

_COURSE = """# A Dropfour course.
# Any option of `dropfour tournament` is a key here, with underscores, and the command line wins.
# Paths start from this file's folder. Keep these keys above the first part.

points = 20                   # The top grade. If the roster has one, they must agree.
move_ms = 500                 # The time for each move.
# due = 2027-03-05T23:59:00-05:00
# late_percent_per_day = 10   # Of the maximum, for each day begun.
# adapter = "adapter.py"      # If students write to an interface of your own.

# The rubric. Weights are relative. A win counts 1, and a draw a half.

[[part]]                      # All or nothing.
name = "Beats random nine times in ten"
opponent = "random"
pass_at = 0.9
weight = 40

[[part]]                      # In proportion, up to all of it at `full_at` (1 by default).
name = "Holds its own against a search"
opponent = "minimax:depth=4"  # Or a file of yours, such as "staff/solution.py".
full_at = 0.5
weight = 30

[[part]]                      # The share of positions in which its move keeps the exact result.
name = "Finds the right move"
positions = "built-in"        # Or a file. If students lack it, they cannot learn its answers.
weight = 20

[[part]]                      # All of it for first place, falling evenly to none for last.
name = "Place in the class"
round_robin = true
weight = 10
"""


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--course", is_flag=True, help="Write a course file, by default course.toml.")
def command(file: Path | None, course: bool) -> None:
    """Write a starter bot to FILE (my_bot.py by default). Nothing is ever overwritten."""
    if course:
        name = _write(file, Path("course.toml"), _COURSE, again="--course v2.toml")
        steps = {
            f"dropfour check perfect --course {name}": "see that its marks can be reached",
            f"dropfour check my_bot.py --course {name}": "what students run",
            f"dropfour tournament download.zip --course {name}": "grade the class",
        }
    else:
        name = _write(file, Path("my_bot.py"), _STARTER, again="v2.py")
        steps = {
            f"dropfour check {name}": "test it",
            f"dropfour match {name} dumb": "measure it",
            f"dropfour bot {name}": "join the ladder that `dropfour` opens in another terminal",
        }
    for step, purpose in steps.items():
        click.echo(f"  {step.ljust(max(map(len, steps)))}  # {purpose}")


def _write(file: Path | None, usual: Path, text: str, *, again: str) -> str:
    """Returns the file's name, as a command line takes it."""
    file = file or usual
    if file.suffix.lower() != usual.suffix:
        if file.name in ("", ".."):
            raise FileError(f"{file} is a folder; name a file, such as {file / usual}")
        file = file.with_name(f"{file.name}{usual.suffix}")
    try:
        if not file.parent.exists():
            file.parent.mkdir(parents=True)
        with file.open("x", encoding="utf-8") as new:
            new.write(text)
    except FileExistsError:
        raise FileError(
            f"{file} already exists; name another, as in `dropfour new {again}`"
        ) from None
    except OSError as error:
        raise FileError(f"cannot write {file}: {error.strerror}") from error
    click.echo(f"Wrote {file}. Next:")
    return shlex.quote(f"./{file}" if str(file).startswith("-") else str(file))
