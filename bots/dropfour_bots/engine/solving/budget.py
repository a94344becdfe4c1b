"""One search's limits, in a few words on its own stack, so that threads can share a table."""

from dropfour_bots.engine.deadline import now
from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.memory import words_at

# STOP_FLAG is the address of a word that another thread may set, or 0.
NODES, NODE_LIMIT, DEADLINE, STOP_FLAG = range(4)
NEVER = 1 << 62
_NODES_PER_CHECK = 512


@inlined
def spend_node(budget: int) -> bool:
    """Count a node, and say whether the search may go on."""
    words = words_at(budget)
    words[NODES] += 1
    if words[NODES] & _NODES_PER_CHECK - 1:
        return True
    stopped = words[STOP_FLAG] != 0 and words_at(words[STOP_FLAG])[0] != 0
    return not stopped and words[NODES] < words[NODE_LIMIT] and now() < words[DEADLINE]
