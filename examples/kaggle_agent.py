"""A ConnectX submission, as Kaggle takes it: dropfour check kaggle:examples/kaggle_agent.py"""


def wins(board, column, mark, config):
    """Whether a disc of `mark`, dropped in `column`, would complete a line."""
    row = max(r for r in range(config.rows) if board[r * config.columns + column] == 0)

    def run(down, across):
        r, c, length = row + down, column + across, 0
        while 0 <= r < config.rows and 0 <= c < config.columns:
            if board[r * config.columns + c] != mark:
                break
            r, c, length = r + down, c + across, length + 1
        return length

    directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
    return any(run(d, a) + 1 + run(-d, -a) >= config.inarow for d, a in directions)


def agent(obs, config):
    """Win, or else block, or else play near the centre."""
    columns = [column for column in range(config.columns) if obs.board[column] == 0]
    for mark in (obs.mark, 3 - obs.mark):
        for column in columns:
            if wins(obs.board, column, mark, config):
                return column
    return min(columns, key=lambda column: abs(column - config.columns // 2))
