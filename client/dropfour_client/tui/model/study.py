"""A game under analysis: the moves that were played, and the line that is being tried instead."""

from dataclasses import dataclass

from dropfour_protocol import Board


@dataclass
class Study:
    """`ply` moves of `line` are on the board."""

    played: tuple[int, ...]
    line: tuple[int, ...]
    ply: int

    @property
    def board(self) -> Board:
        return Board.after(self.line[: self.ply])

    @property
    def shared(self) -> int:
        """How many of its first moves the line has from the game."""
        pairs = enumerate(zip(self.line, self.played, strict=False))
        differing = (ply for ply, (tried, played) in pairs if tried != played)
        return next(differing, min(len(self.line), len(self.played)))

    def go_to(self, ply: int) -> None:
        self.ply = max(0, min(ply, len(self.line)))

    def play(self, column: int) -> None:
        moves = self.board.drop(column).moves
        self.line = next(
            line for line in (self.played, self.line, moves) if line[: len(moves)] == moves
        )
        self.ply = len(moves)

    def back_to_game(self) -> None:
        self.ply, self.line = self.shared, self.played
