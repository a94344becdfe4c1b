"""Booked and running games."""
