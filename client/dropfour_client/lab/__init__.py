"""Matches, training, experiments and tournaments: ordered games on a private server."""
