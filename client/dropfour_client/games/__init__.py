"""Loads bots, and plays games between them with no server."""
