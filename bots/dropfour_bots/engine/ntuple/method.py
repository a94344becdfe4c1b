"""The settings of the search and of learning. docs/reference/ntuple.md explains them."""

# A move is worth this much of its best reply's value, so that a near win beats a distant one.
DISCOUNT = 0.995
# A child's prior is a softmax of the first values, times this.
SHARPNESS = 3.0
EXPLORATION = 1.0
# At the root, a move whose value has stood more search is trusted more.
TRUST = 0.05

# A game of self-play starts after up to this share of the board has been filled at random.
RANDOM_SHARE = 0.5
# From then on, one move in this many is random.
EXPLORATION_ODDS = 10
TRAINING_SIMULATIONS = 2
# The share of a position's target that comes from the next position's: λ.
TRACE_DECAY = 0.6
# The step starts at the first figure, and halves in the first three times this many games.
FIRST_STEP, SETTLING_GAMES, LAST_STEP = 0.01, 100_000, 0.002
# A weight whose errors cancel out learns at exp(-2.7), a fifteenth, of the full rate.
COHERENCE_SLOPE = 2.7
# Smaller corrections are passed over, since they cost time and change next to nothing.
NEGLIGIBLE_ERROR = 0.002
# Weights are fixed-point, so that a sum is the same in any order: it can be vectorised, and a
# position is worth exactly as much as its mirror image.
ONE = 1 << 22
