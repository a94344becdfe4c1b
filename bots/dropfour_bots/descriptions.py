"""What a built-in bot says of itself, for its page on a server."""

from dropfour_bots.bot import Bot
from dropfour_bots.move_tree.tree import ROOT, MoveTree

_PLAYERS = "dropfour_bots.players."
_LONGEST_LINE = 8
_METHODS = {
    "random": "It plays any open column, and looks at nothing. Every other bot should beat it.",
    "dumb": "It wins at once if it can, and otherwise blocks a win. Failing both, it plays "
    "anywhere. It sees no further, so two threats at once beat it.",
    "montecarlo": "It plays many random games from the position, and counts the wins, losses and "
    "ties that follow each column. It takes the column with the most wins less losses. It knows "
    "no tactics, and expects you to play at random too.",
    "minimax": "It tries every line of play a few moves deep, and assumes that you will choose "
    "what is worst for it. Where it has to stop, it scores the open lines and threats. It is "
    "exact as far as it looks, and guesses beyond that.",
    "learner": "It remembers its games as a tree of moves, and follows a move that has won more "
    "often than it has lost. With none to follow, it wins, blocks or tries another column.",
    "mcts": "It plays random games, and grows a tree that spends them on the best replies for each "
    "side. The columns that look best get the most visits. It also proves wins and losses.",
    "ntuple": "It values positions with a network of small patterns of cells, and looks further "
    "along the lines that seem best. "
    "The network learned those values by playing against itself.",
    "sparring": "It plays like a person. It takes a win that it sees, or else the best-looking "
    "move that it does not see to lose. It sees further at a higher level, and less far away from "
    "the last move.",
    "perfect": "It searches to the end of the game, so it wins as soon and loses as late as "
    "possible. Where it cannot see that far, it plays the best move that it has found.",
}


def describe(bot: Bot) -> str:
    """A few sentences, and none for a bot that is not built in."""
    module = type(bot).__module__
    method = _METHODS.get(module.removeprefix(_PLAYERS), "") if module.startswith(_PLAYERS) else ""
    tree = getattr(bot, "tree", None) if method else None
    return f"{method}\n{_learned(tree)}" if isinstance(tree, MoveTree) else method


def _learned(tree: MoveTree) -> str:
    if not tree:
        return "It has learned nothing yet."
    names = tree.rules.column_names
    firsts = zip(names, tree.values_after(()), strict=True)
    values = ", ".join(f"{name}: {value:,}" for name, value in firsts)
    line = " ".join(names[column] for column in _trusted_line(tree))
    return (
        f"So far it has learned {len(tree):,} moves. The first player's wins less losses, by "
        f"first move, are {values}." + f" The line that it trusts most is {line}." * bool(line)
    )


def _trusted_line(tree: MoveTree) -> list[int]:
    """The known moves that are best for each side in turn, if the first of them has done well."""
    line: list[int] = []
    node = ROOT
    while known := [one for one in range(tree.rules.columns) if tree.child(node, one)]:
        values, best = tree.values_after(line), min if len(line) % 2 else max
        line.append(best(known, key=values.__getitem__))
        node = tree.child(node, line[-1])
    return line[:_LONGEST_LINE] if max(tree.values_after(())) > 0 else []
