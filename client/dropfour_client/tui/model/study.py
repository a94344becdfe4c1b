"""A game under analysis: the moves that were played, and a variation that stands beside them."""

from dataclasses import dataclass

from dropfour_protocol import Board, Rules


@dataclass
class Study:
    """A game and one variation of it.

    `ply` moves of `line` are on the board. The line is the game or else the variation.
    """

    rules: Rules
    played: tuple[int, ...]
    line: tuple[int, ...]
    ply: int
    variation: tuple[int, ...] = ()  # From the empty board. It stays when the game is shown again.

    @property
    def board(self) -> Board:
        return Board.after(self.line[: self.ply], self.rules)

    @property
    def is_in_game(self) -> bool:
        return self.line == self.played

    @property
    def fork(self) -> int:
        """How many of its first moves the variation has from the game."""
        pairs = enumerate(zip(self.variation, self.played, strict=False))
        differing = (ply for ply, (tried, played) in pairs if tried != played)
        return next(differing, min(len(self.variation), len(self.played)))

    def go_to(self, ply: int) -> None:
        self.ply = max(0, min(ply, len(self.line)))

    def play(self, column: int) -> None:
        self.follow(self.board.drop(column).moves)
        self.ply += 1

    def follow(self, moves: tuple[int, ...]) -> None:
        """Go to a line that starts with these moves, or else make them the variation."""
        lines = (self.played, self.variation, moves)
        self.line = next(line for line in lines if line[: len(moves)] == moves)
        if not self.is_in_game:
            self.variation = self.line

    def show_game(self, ply: int) -> None:
        self.line, self.ply = self.played, ply

    def switch(self) -> None:
        """From the variation to the game where they part, or back to the variation's end."""
        if self.is_in_game:
            self.line, self.ply = self.variation, len(self.variation)
        else:
            self.show_game(self.fork)
