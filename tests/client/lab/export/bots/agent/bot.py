"""An agent with all that Kaggle would refuse, and a helper with the name of another bot's."""

import helper
import numpy

from dropfour import Board


def agent(obs, config):
    columns = Board.from_grid(obs.board).open_columns
    return numpy.int64(columns[helper.STRIDE * obs.step % len(columns)])


class Unused:
    pass
