"""A deterministic agent plays the same moves here as in kaggle-environments, if it is installed."""

import json
from contextlib import ExitStack, closing
from itertools import permutations

import pytest

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import make_turn
from dropfour_client.formats.positions import read_position
from dropfour_protocol import Board, Rules
from tests.bots.outside import end_game, write
from tests.support import ROOT

kaggle_environments = pytest.importorskip("kaggle_environments")

# Its move depends on every fixed part of the contract, so any difference changes the game.
DIGEST = """
    import zlib
    from parity_helper import SALT
    calls = 0
    def play(obs, config):
        global calls
        calls += 1
        assert 0 < obs.remainingOverageTime <= 60
        seen = [SALT, calls, __name__, sorted(obs), obs.board, obs["mark"], obs.step]
        seen += [item for item in sorted(config.items()) if item[0] != "__raw_path__"]
        columns = [c for c in range(config.columns) if not obs.board[c]]
        return columns[zlib.crc32(repr(seen).encode()) % len(columns)]
"""
SEEDED = """
    import random
    rng = random.Random(7)
    def play(obs):
        return rng.choice([c for c in range(COLUMNS) if not obs["board"][c]])
"""


def game_on_kaggle(paths, rules):
    """Its moves and its winner."""
    size = {"columns": rules.columns, "rows": rules.rows, "inarow": rules.connect}
    environment = kaggle_environments.make("connectx", size, debug=True)
    steps = environment.run([str(path) for path in paths])
    assert [seat.status for seat in steps[-1]] == ["DONE", "DONE"]
    moves = tuple(step[ply % 2].action for ply, step in enumerate(steps[1:]))
    assert read_position(json.dumps(environment.toJSON())).board == Board.after(moves, rules)
    return moves, next((seat for seat in (0, 1) if steps[-1][seat].reward == 1), None)


def game_here(bots, rules):
    board = Board(rules=rules)
    while board.outcome() is None:
        turn = make_turn(board, move_ms=2000, bank_ms=60_000)
        board = board.drop(bots[board.to_move].choose(turn))
    for bot in bots:
        end_game(bot)
    return board.moves, board.outcome().winner


@pytest.mark.parametrize(
    "rules", [*map(Rules.parse, ["7x6", "5x4", "8x7:3", "11x9:5", "16x16:8"])], ids=str
)
def test_deterministic_agents_play_the_same_games(tmp_path, rules):
    write(tmp_path / "parity_helper.py", "SALT = 11")
    paths = [
        ROOT / "examples" / "kaggle_agent.py",
        write(tmp_path / "digest.py", DIGEST),
        write(tmp_path / "seeded.py", SEEDED.replace("COLUMNS", str(rules.columns))),
    ]
    with ExitStack() as stack:
        bots = {
            path: stack.enter_context(
                closing(load_bot(Spec("kaggle", str(path)), conditions=Conditions(rules=rules)))
            )
            for path in paths
        }
        for pair in permutations(paths, 2):
            assert game_here([bots[path] for path in pair], rules) == game_on_kaggle(pair, rules)
