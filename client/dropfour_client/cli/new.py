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


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default="my_bot.py")
def command(file: Path) -> None:
    """Write a starter bot to FILE (my_bot.py by default). Nothing is ever overwritten."""
    if file.suffix.lower() != ".py":
        if file.name in ("", ".."):
            raise FileError(f"{file} is a folder; name a file, such as {file / 'my_bot.py'}")
        file = file.with_name(f"{file.name}.py")
    try:
        if not file.parent.exists():
            file.parent.mkdir(parents=True)
        with file.open("x", encoding="utf-8") as starter:
            starter.write(_STARTER)
    except FileExistsError:
        raise FileError(
            f"{file} already exists; name another, as in `dropfour new v2.py`"
        ) from None
    except OSError as error:
        raise FileError(f"cannot write {file}: {error.strerror}") from error
    spec = shlex.quote(f"./{file}" if str(file).startswith("-") else str(file))
    steps = {
        f"dropfour check {spec}": "test it",
        f"dropfour match {spec} dumb": "measure it",
        f"dropfour bot {spec}": "join the ladder that `dropfour` opens in another terminal",
    }
    click.echo(f"Wrote {file}. Next:")
    for step, purpose in steps.items():
        click.echo(f"  {step.ljust(max(map(len, steps)))}  # {purpose}")
