"""The settings of temporal-difference learning. docs/ntuple.md explains them."""

from typing import NamedTuple

from dropfour_protocol.board import CELLS

# One move in this many is random: ε is 0.1.
EXPLORATION_ODDS = 10
TRACE_DECAY = 0.5
TRACE_LENGTH = 5
# A weight whose errors cancel out learns at exp(-2.7), a fifteenth, of the full rate.
COHERENCE_SLOPE = 2.7
# A review takes in the moves whose values are this near the best.
REVIEW_MARGIN = 0.2
# After this ply, a move's reply would end the game, and leave no position to value.
LAST_REVIEWED_PLY = CELLS - 3
# A review passes over corrections smaller than this, which cost time and change next to nothing.
NEGLIGIBLE_ERROR = 0.001


class Method(NamedTuple):
    """`careful` players give away no win at once; `reviews` go back over each finished game."""

    step_size: float
    discount: float
    careful: bool
    reviews: bool


THILL = Method(step_size=0.03, discount=1.0, careful=False, reviews=False)
REVIEWED = Method(step_size=0.01, discount=0.99, careful=True, reviews=True)
