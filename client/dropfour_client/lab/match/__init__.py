"""Matches, which find out which of two bots is stronger."""
