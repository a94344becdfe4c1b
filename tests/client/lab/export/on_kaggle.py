"""Run by .ci/kaggle: in Kaggle's runner, exports must play the games that their bots played."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import kaggle_environments

assert not any(map(find_spec, ["dropfour", "dropfour_bots", "dropfour_protocol", "msgspec"]))


def moves_of(agents):
    steps = kaggle_environments.make("connectx", debug=True).run(list(agents))
    assert [seat.status for seat in steps[-1]] == ["DONE", "DONE"], steps[-1]
    return [step[ply % 2].action for ply, step in enumerate(steps[1:])]


for a, b, games in zip(*[iter(sys.argv[1:])] * 3, strict=True):
    expected = [json.loads(line)["moves"] for line in Path(games).read_text().splitlines()]
    assert [moves_of((a, b)), moves_of((b, a))] == expected, (a, b)
    moves_of((a, a))  # As Kaggle tries every submission.
    print(f"{a} and {b} play on Kaggle as their bots do here")
