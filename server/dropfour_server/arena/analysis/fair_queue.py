"""A bounded queue in which addresses take turns, and the users at one address share its turns."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class FairQueue(Generic[T]):
    def __init__(self, *, most: int, most_per_user: int) -> None:
        self._most, self._most_per_user = most, most_per_user
        self._lines: dict[Hashable, dict[Hashable, deque[T]]] = {}
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def add(self, address: Hashable, user: Hashable, item: T) -> T | None:
        """Return whatever had to go to make room: the oldest item of whoever has the most."""
        line = self._lines.setdefault(address, {}).setdefault(user, deque())
        line.append(item)
        self._size += 1
        if len(line) <= self._most_per_user:
            if self._size <= self._most:
                return None
            lines = self._lines
            address = max(lines, key=lambda other: sum(map(len, lines[other].values())))
            user = max(lines[address], key=lambda other: len(lines[address][other]))
        return self._take(address, user)

    def take(self) -> T:
        address = next(iter(self._lines))
        return self._take(address, next(iter(self._lines[address])))

    def send_back(self, address: Hashable, user: Hashable) -> None:
        """Put one who has just been served behind all who came meanwhile."""
        if users := self._lines.pop(address, None):
            self._lines[address] = users
            if user in users:
                users[user] = users.pop(user)

    def remove(self, is_unwanted: Callable[[T], bool]) -> list[T]:
        """Take such items from the front of each user's line."""
        removed = []
        for address, users in list(self._lines.items()):
            for user, line in list(users.items()):
                while line and is_unwanted(line[0]):
                    removed.append(self._take(address, user))
        return removed

    def _take(self, address: Hashable, user: Hashable) -> T:
        users = self._lines[address]
        item = users[user].popleft()
        self._size -= 1
        if not users[user]:
            del users[user]
        if not users:
            del self._lines[address]
        return item
