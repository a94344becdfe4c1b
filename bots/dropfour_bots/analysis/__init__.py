"""Values, causes and puzzles on the standard board, with no I/O."""
