"""The files and commands behind 2.0/. Never change them: what is stored holds their digests."""

FILES = {
    "course.toml": (
        "points = 20\nmove_ms = 60000\nseed = 5\nopenings = 'random:4'\n\n"
        "[[part]]\nname = 'Holds its own'\nopponent = 'staff/model.py'\n"
        "full_at = 0.5\ngames = 4\nweight = 2\n\n"
        "[[part]]\nname = 'Finds the move'\npositions = 'staff/positions.txt'\nweight = 1\n\n"
        "[[part]]\nname = 'Place'\nround_robin = true\ngames = 2\nweight = 1\n"
    ),
    "staff/model.py": "def choose(turn):\n    return turn.board.open_columns[-1]\n",
    "staff/positions.txt": "121212\n12121\n767676\n",
    "class/ann/bot.py": (
        "def choose(turn):\n"
        "    column = turn.board.open_columns[0]\n"
        "    print('thinking')\n"
        "    turn.report(work=7, score=-1.5, depth=2, line=[column], text='à gauche')\n"
        "    return column\n"
    ),
    "class/bob/bot.py": "def choose(turn):\n    return turn.board.open_columns[-1]\n",
    "class/cy/bot.py": "def choose(turn):\n    return turn.board.open_columns[7]\n",
    "roster.csv": "Name,Grade\nann,\nbob,\ncy,\ndee,\n",
    "adjust.csv": "student,grade,comment\ncy,3,Graded in person\n",
}
TOURNAMENT = [
    *("tournament", "class", "--course=course.toml", "--roster=roster.csv"),
    *("--adjust=adjust.csv", "--out=results"),
]
