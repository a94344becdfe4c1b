"""What the lobby picks for the user: an opponent at each level, and the best game to watch."""

from collections.abc import Collection, Iterable

from dropfour_protocol.messages import GameSummary, LiveGames, Standing

# The house bots that suit each level, in order of preference.
LEVELS = {
    "easy": ("dumb", "random"),
    "medium": ("montecarlo", "minimax"),
    "hard": ("mcts", "perfect"),
}


def opponents_by_level(standings: Iterable[Standing], *, house_only: bool) -> dict[str, Standing]:
    """Where the house bots are missing, the weakest, middle and strongest bots stand in.

    With `house_only`, nobody stands in: each level waits for its own bot.
    """
    online = {row.name: row for row in standings if row.online and row.kind == "bot"}
    ranked = sorted(online.values(), key=lambda row: row.rating)
    chosen = {}
    for step, (level, names) in enumerate(LEVELS.items()):
        wanted = names[:1] if house_only else names
        if house := [online[name] for name in wanted if name in online]:
            chosen[level] = house[0]
        elif ranked and not house_only:
            chosen[level] = ranked[step * (len(ranked) - 1) // (len(LEVELS) - 1)]
    return chosen


def best_game(live: LiveGames, *, seen: Collection[str]) -> GameSummary | None:
    """The game whose weaker player is strongest. A running game comes before a finished one."""
    for games in (live.running, live.recent):
        if fresh := [game for game in games if game.game not in seen]:
            return max(fresh, key=lambda game: min(rating or 0 for rating in game.ratings))
    return None
