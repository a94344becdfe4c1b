"""This machine: its processes, its cores, the house bots and the user's tokens."""
