"""Which moment of a game a player can learn most from."""

from collections.abc import Sequence

from dropfour_bots.analysis.sentences import line_word
from dropfour_protocol import Board, Seat
from dropfour_protocol.coaching import Cause, CauseKind, Lesson, Verdict

# A slip counts as this many moves deeper if it did not decide the game, or changed no result.
_NOT_DECIDING, _SAME_RESULT = 1, 2

_OPPONENTS_FOUR = "Before each move, check whether the opponent can make {four}."
# What the move did, with no column to give the answer away; and what to do in the next game.
_WORDS: dict[CauseKind, tuple[str, str]] = {
    "missed_win": ("missed a win", "Before each move, try each of your own threats first."),
    "missed_block": ("overlooked a threat", _OPPONENTS_FOUR),
    "two_wins": ("overlooked a threat", _OPPONENTS_FOUR),
    "under_win": (
        "gave the opponent {a} {four}",
        "Before you drop a disc, look at the cell above it.",
    ),
    "double_threat": (
        "allowed a double threat",
        "Look for a cell that gives the opponent two threats, and spoil it first.",
    ),
    "forced_line": (
        "allowed a winning run of threats",
        "Follow each threat that the opponent can make, and see where your block lands.",
    ),
    "wasted_threat": (
        "threw a threat away",
        "Stay out from under your own winning cell. Make the opponent play there.",
    ),
    "trap": (
        "allowed a trap",
        "Watch where two of the opponent's lines meet, and take a cell from one.",
    ),
    "no_safe_move": (
        "left too few safe moves",
        "Count who must play under each threat when the other columns are full.",
    ),
    "off_centre": ("gave up ground in the opening", "In the opening, fight for the centre column."),
    "far_threat": (
        "gave the game away slowly",
        "Play the best line out, and see which threat it builds.",
    ),
}
# What a threat or the centre is worth shows late, but the rule is simple to see.
_DEPTH_OF_A_RULE = {"wasted_threat": 4, "off_centre": 6}


def lesson_for(seat: Seat, game: Board, played: Sequence[Verdict], opening: int) -> Lesson | None:
    """The seat's easiest slip to see, with the deciding one favoured.

    That fits it to the player: a beginner's game has a missed block, and an expert's has none.
    """
    own = {ply: played[ply] for ply in range(opening, len(played)) if ply % 2 == seat}
    deciding = max((ply for ply, verdict in own.items() if verdict.keeps is False), default=None)
    causes = {ply: verdict.cause for ply, verdict in own.items() if verdict.cause}
    plain = [ply for ply, cause in causes.items() if cause.kind != "far_threat"]

    def difficulty(ply: int) -> tuple[int, int]:
        handicap = _NOT_DECIDING * (ply != deciding) + _SAME_RESULT * (own[ply].keeps is not False)
        return depth_of(causes[ply]) + handicap, -ply

    if slips := [ply for ply in plain if own[ply].is_slip]:
        ply = min(slips, key=difficulty)
    elif lost := [ply for ply in plain if own[ply].keeps]:
        # The defence was as good as any, so the moment is where the win came into sight.
        ply = lost[0]
        _, advice = _WORDS["no_safe_move" if causes[ply].kind == "under_win" else "trap"]
        return Lesson(ply, "", f"No move was better by now. {advice}", deciding)
    elif deciding is not None:
        ply = deciding
    else:
        return None
    four, name = line_word(game.rules), game.rules.column_names[game.moves[ply]]
    fault, advice = (
        words.format(four=four, a="an" if four == "eight" else "a")
        for words in _WORDS[causes[ply].kind if ply in causes else "far_threat"]
    )
    task = f"Column {name} was played here, and {fault}. Find a better move."
    return Lesson(ply, task, advice, deciding)


def depth_of(cause: Cause) -> int:
    """How many moves of one side a player must look ahead to see it."""
    return _DEPTH_OF_A_RULE.get(cause.kind, (len(cause.play) + 1) // 2)
