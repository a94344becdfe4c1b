"""News that is sent on request, and again to its followers whenever it has changed."""

import asyncio
from collections.abc import Callable

from dropfour_protocol import messages as wire
from dropfour_server.services.peer import Broadcast, ServicePeer

_PUSH_SECONDS = 0.5


class Feed:
    """Encodes the news once for everyone. A follower who lags skips to the latest."""

    def __init__(self, current: Callable[[], wire.ToPlayer]) -> None:
        self._current = current
        self._news: Broadcast | None = None
        self._followers: dict[ServicePeer, Broadcast] = {}

    def request(self, peer: ServicePeer, *, follow: bool) -> None:
        peer.send_broadcast(news := self._gather())
        if follow:
            self._followers[peer] = news
        else:
            self.forget(peer)

    def forget(self, peer: ServicePeer) -> None:
        self._followers.pop(peer, None)

    async def push(self) -> None:
        if self._followers:
            self._gather()
            # Ranking a large ladder and encoding it are both slow, so games go on in between.
            await asyncio.sleep(0)
            news = self._news
            assert news is not None
            for peer, last_sent in self._followers.items():
                if last_sent is not news and not peer.is_behind:
                    peer.send_broadcast(news)
                    self._followers[peer] = news

    def _gather(self) -> Broadcast:
        current = self._current()
        if self._news is None or current != self._news.message:
            self._news = Broadcast(current)
        return self._news


class Feeds:
    def __init__(self) -> None:
        self._feeds: list[Feed] = []

    def add(self, current: Callable[[], wire.ToPlayer]) -> Feed:
        self._feeds.append(feed := Feed(current))
        return feed

    def forget(self, peer: ServicePeer) -> None:
        for feed in self._feeds:
            feed.forget(peer)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_PUSH_SECONDS)
            for feed in self._feeds:
                await feed.push()
