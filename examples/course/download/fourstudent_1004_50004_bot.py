"""A copy of Student One's bot under other names, which copies.html shows."""


def choose(t):
    return max(t.board.open_columns, key=lambda c: rate(t.board, c))


def rate(b, c):
    us, nxt = b.to_move, b.drop(c)
    # Take a win.
    if c in b.winning_columns(us):
        return 9999
    # Stop theirs.
    if c in b.winning_columns(us.other):
        return 900
    if nxt.winning_columns(us.other):
        return -900
    n = len(nxt.winning_columns(us))
    for r in nxt.open_columns:
        then = nxt.drop(r)
        if len(then.winning_columns(us.other)) > 1 and not then.winning_columns(us):
            return -200
    return 200 * (n > 1) + 2 * n - abs(c - 3)
