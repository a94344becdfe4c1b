"""The submissions behind 1.0-class/. Never change them: its journal holds their digests."""

from tests.client.tournament.classes import KAGGLE, RANDOM

FILES = {
    "ann.py": "# note: import bob\nfrom shared import pick\nWEIGHTS = 'ann.txt'\n" + RANDOM,
    "ann.txt": "1",
    "shared.py": "import tools.search\npick = min\n",
    "tools/__init__.py": "",
    "tools/search.py": "from . import tables\n",
    "tools/tables.py": "",
    "tools/unused.dat": "",
    "bob.py": KAGGLE,
    "cy/project/__init__.py": "",
    "cy/project/bot.py": "try:\n    import helper\nexcept ImportError:\n    pass\n" + RANDOM,
    "cy/project/helper.py": "",
    "dee/run": "#!/bin/sh\nexec python3 engine.txt\n",
    "dee/engine.txt": (
        "import sys\nfor line in sys.stdin:\n"
        "    print('move', next(c for c in '1234567' if line.split()[0].count(c) < 6))\n"
    ),
    "eve.py": "\n\ndef choose(turn)\n",
    "fay/": "",
    "gus.pdf": "%PDF",
    "hal/v1.py": RANDOM,
    "hal/v2.py": RANDOM,
}
COMMAND = ["tournament", "class", "minimax:depth=1", "--out=results", "--move-ms=60000"]
