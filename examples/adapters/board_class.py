"""For a course that hands out a package, `connectfour`, with a board class of its own.

Its students write `StudentAgent(name).get_move(board)` in agent_student.py, giving (row, column).

    dropfour tournament submissions --adapter board_class.py --include course/
"""

from agent_student import StudentAgent
from connectfour.board import Board

from dropfour_bots import Bot, Game, Turn


class Adapter(Bot):
    def game_started(self, game: Game) -> None:
        self.agent = StudentAgent("student")
        self.agent.id = game.seat + 1

    def choose(self, turn: Turn) -> int:
        rows = [[0 if cell is None else cell + 1 for cell in row] for row in turn.board.grid]
        match self.agent.get_move(Board(rows)):
            case (_, column):
                return column
            case answer:  # Passed on as it is, so that it is reported as the student's.
                return answer
