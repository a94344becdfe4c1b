from dataclasses import dataclass

from dropfour_protocol.messages import LADDER_BANK_MS, LADDER_MOVE_MS
from dropfour_protocol.rules import STANDARD, Rules


@dataclass(frozen=True)
class Conditions:
    """What a bot is got ready for: its games' clock and `rules`, and a `seed` for its loading.

    One that `warms_up` makes an untimed move first. If it is `advised`, that may take a few more.
    Its first late move is waited for up to `patience_ms`, to learn how long it needs.
    Where one log has all its games, that `names_games`.
    """

    move_ms: int = LADDER_MOVE_MS
    bank_ms: int = LADDER_BANK_MS
    seed: str | None = None
    warms_up: bool = True
    advised: bool = True
    rules: Rules = STANDARD
    patience_ms: int = 0
    names_games: bool = False
