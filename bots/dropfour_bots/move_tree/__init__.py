"""What the `learner` bot remembers: the tree, its text, and the file that keeps it."""
