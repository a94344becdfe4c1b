"""Uploaded bots: which may play, loading them, and their trials."""
