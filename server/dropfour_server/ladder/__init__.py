"""Ratings and who should play whom, with no I/O. docs/reference/ratings.md gives the reasons."""
