"""What a monitor asks of a system's confinement. As it stands, this is for a bot that has none."""

from collections.abc import Callable, Iterable

from dropfour_bots.isolation.news import Denied, Ending


class NoSandbox:
    def enter(self, *, is_python: bool) -> None:
        """In the bot's process, for good. Raises OSError."""

    def guard(
        self, bot: int, tell: Callable[[Denied], None], end: Callable[[Ending], None]
    ) -> None:
        """In the monitor: `tell` of what the bot is denied, and `end` it at a limit."""

    def has_filled_its_disk(self, processes: Iterable[int]) -> bool:
        return False

    def kill(self, bot: int) -> None:
        """End all its processes at once, which no chain of forks can outrun."""
