"""Ratings and who should play whom. Nothing here does I/O; docs/ratings.md gives the method."""
