import pickle


def pick(board, order):
    assert board in {pickle.loads(pickle.dumps(board))}
    columns = [column for column in order if column in board.open_columns]
    return columns[sum(board.moves[-3:]) % len(columns)]
