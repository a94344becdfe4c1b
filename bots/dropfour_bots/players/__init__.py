"""The built-in bots, one to a file."""
