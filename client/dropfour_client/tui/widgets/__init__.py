"""Widgets show what they are given, and report what the user does by messages."""
