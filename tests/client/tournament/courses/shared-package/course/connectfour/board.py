class Board:
    """board[row][column] is 0, 1 or 2; row 0 is the top."""

    def __init__(self, board):
        self.board, self.height, self.width = board, len(board), len(board[0])

    def valid_moves(self):
        for column, cells in enumerate(zip(*self.board, strict=True)):
            if 0 in cells:
                yield cells.count(0) - 1, column
