"""The process of a Python bot. It keeps the pipes that it was started with from the bot's code."""

import os

from dropfour_bots.adapters.python_worker import serve

if __name__ == "__main__":
    requests, answers = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(requests, answers)
