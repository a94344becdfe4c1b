"""Bots on Windows, where a job object holds each one and all that it starts."""
