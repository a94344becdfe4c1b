"""The files and commands behind 1.1/. Never change them: what is stored holds their digests."""

FILES = {
    "course/adapter.py": (
        "import player\n\ndef choose(turn):\n    return player.pick(turn.board.open_columns)\n"
    ),
    "class/ann/player.py": "pick = min\n",
    "class/bob/player.py": "pick = max\n",
    "class/cy/player.py": "def pick(columns):\n    return columns[len(columns) // 2]\n",
    "class/dee/player.py": "def pick(columns):\n    return columns[7]\n",
    "class/eve/player.py": "def pick(columns)\n",
    "lean.py": (
        "from dropfour_bots import Bot\n\n"
        "class Lean(Bot):\n"
        "    def __init__(self, toward: float = 0.5):\n"
        "        self.toward = toward\n\n"
        "    def choose(self, turn):\n"
        "        aim = turn.rng.gauss(self.toward, 1)\n"
        "        return min(turn.board.open_columns, key=lambda column: abs(column - aim))\n"
    ),
}
_SHARED = ["--move-ms=60000", "--bank-ms=1000", "--seed=5"]
TOURNAMENT = [
    *("tournament", "class", "--adapter=course/adapter.py", "--out=results", "--format=swiss"),
    *("--rounds=3", "--games=2", "--rules=8x7", "--aliases=random", *_SHARED),
]
TUNE = ["tune", "lean.py", "--vary=toward=0..6.0", "--games=40", "--test-games=2", *_SHARED]
