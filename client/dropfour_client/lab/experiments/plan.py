"""What is played, and what the write-ups reported for it."""

from dataclasses import dataclass, replace

_DUMB = "dumb"
# The learning write-up gives no depth or evaluation, so this is the plainest reading of it.
MINIMAX = "minimax:depth=4,ties=first,eval=off"
_VARIED_MINIMAX = "minimax:depth=4,ties=random,eval=off"
# With no evaluation it has many ties to vary its play, as a steady Monte Carlo does not.
YARDSTICK = "minimax:depth=6,ties=random,eval=off"
_QUICK_DIVISOR = 50
_QUICK_PLAYOUTS = 10_000


@dataclass(frozen=True)
class ExperimentTrial:
    """Games for each seed, between `bot` and `opponent`, from the empty board.

    Only a trial with a `title` is reported. With `frozen_dice`, every game has the same seed.
    """

    key: str
    bot: str
    opponent: str
    games: int
    title: str = ""
    published: str = ""
    published_share: float | None = None
    frozen_dice: bool = False
    playouts: int | None = None


# A course's trials run in order, and its learner starts with an empty memory and keeps it.
Course = tuple[ExperimentTrial, ...]

_TESTED = "learner:learn=off"

_CONTROL: Course = (
    ExperimentTrial(
        "random",
        "random",
        "random",
        10_000,
        "Random against random, alternating",
        "5007-4966",
        0.5007,
    ),
)
# Not played: these are the control's games, counted by seat.
FIRST_PLAYER = ExperimentTrial(
    "first_player", "random", "random", 0, "Random against random, first player", "55%", 0.55
)
_TAUGHT_BY_DUMB: Course = (
    ExperimentTrial(
        "dumb_before", _TESTED, _DUMB, 1000, "Untrained learner against dumb", "510-445", 0.51
    ),
    ExperimentTrial(
        "minimax_before", _TESTED, MINIMAX, 100, "Untrained learner against minimax", "32-65", 0.32
    ),
    ExperimentTrial("training_on_dumb", "learner", _DUMB, 5000),
    ExperimentTrial(
        "dumb_after", _TESTED, _DUMB, 1000, "Trained on dumb, against dumb", "481-466", 0.481
    ),
    ExperimentTrial(
        "minimax_after", _TESTED, MINIMAX, 100, "Trained on dumb, against minimax", "98-2", 0.98
    ),
    ExperimentTrial(
        "frozen_dice",
        _TESTED,
        MINIMAX,
        100,
        "The same, with the same dice in every game",
        frozen_dice=True,
    ),
    ExperimentTrial("learning_left_on", "learner", MINIMAX, 100, "The same, with learning left on"),
)
_TAUGHT_BY_MINIMAX: Course = (
    # Once the learner repeats a win from each seat, more games would teach it nothing.
    ExperimentTrial("training_on_minimax", "learner", MINIMAX, 1000),
    ExperimentTrial("overfitted", _TESTED, MINIMAX, 100, "Trained on minimax, against minimax"),
    ExperimentTrial(
        "overfitted_varied", _TESTED, _VARIED_MINIMAX, 100, "The same, against ties=random"
    ),
)
_MONTE_CARLO: Course = (
    ExperimentTrial(
        "montecarlo_dumb",
        "montecarlo:playouts=1000",
        _DUMB,
        200,
        "Monte Carlo, 1,000 games a move, against dumb",
        "played badly",
    ),
    *(
        ExperimentTrial(
            f"montecarlo_{playouts}",
            f"montecarlo:playouts={playouts}",
            YARDSTICK,
            games,
            f"Monte Carlo, {playouts:,} games a move, against {YARDSTICK}",
            "infeasible" if playouts == 10**6 else "",
            playouts=playouts,
        )
        for playouts, games in {100: 200, 1000: 200, 10**4: 200, 10**5: 100, 10**6: 40}.items()
    ),
)


def courses(*, quick: bool) -> list[Course]:
    full = [_CONTROL, _TAUGHT_BY_DUMB, _TAUGHT_BY_MINIMAX, _MONTE_CARLO]
    return [_shortened(course) for course in full] if quick else full


def _shortened(course: Course) -> Course:
    return tuple(
        replace(trial, games=2 * max(2, trial.games // _QUICK_DIVISOR // 2))
        for trial in course
        if (trial.playouts or 0) <= _QUICK_PLAYOUTS
    )
