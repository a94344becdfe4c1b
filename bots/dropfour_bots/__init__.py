"""What a bot author needs. Only the names in `__all__` are public; submodules are internal."""

from dropfour_bots.bot import Bot, Game, Result, Turn

__all__ = ["Bot", "Game", "Result", "Turn"]
