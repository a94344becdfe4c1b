"""The settings of temporal-difference learning. docs/ntuple.md explains them."""

from typing import NamedTuple

# One move in this many is random: ε is 0.1.
EXPLORATION_ODDS = 10
TRACE_DECAY = 0.5
TRACE_LENGTH = 5
# A weight whose errors cancel out learns at exp(-2.7), a fifteenth, of the full rate.
COHERENCE_SLOPE = 2.7
# In a review, the share of a target that comes from how the game went on, and not the next value.
REVIEW_HINDSIGHT = 0.7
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
