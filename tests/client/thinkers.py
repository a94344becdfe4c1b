"""A game between two bots that say what they think."""

from dropfour_protocol.thoughts import Thought
from tests.wire import join

MARKUP = "</script><img src=x>[/x][@click=app.quit]"
LABEL = "<b>[/x]"
# The first player is winning, until it misses its four in column 4.
MOVES = (3, 0, 3, 0, 3, 0, 6, 0)
FIRST_WRONG = 6


def idea(ply):
    columns = tuple(100 * (ply + 1) + column for column in range(7))
    return {"score": ply + 1, "columns": columns, "labels": (LABEL,) * 7, "text": f"{ply}{MARKUP}"}


def thoughts(plies=8):
    return tuple(Thought(1.5, **idea(ply)) for ply in range(plies))


async def played(url, names=("red", "yellow")):
    """The id of the game, which the first of them loses."""
    bots = [await join(url, name) for name in names]
    await bots[0].send("challenge", opponent=names[1], seat=0, rated=False, move_ms=60_000)
    for ply, column in enumerate(MOVES):
        game = (await bots[ply % 2].expect("turn"))["game"]
        await bots[ply % 2].send("move", game=game, ply=ply, column=column, thought=idea(ply))
    await bots[0].expect("end")
    return game
