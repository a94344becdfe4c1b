"""The command palette's entries: whatever the screen's keys can do just now, by name."""

import re
from collections.abc import Iterator
from functools import partial

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.dom import DOMNode
from textual.types import IgnoreReturnCallbackType

from dropfour_client.tui.screens.base import LinkedScreen

# A column, a step or a change of focus is quicker by key than by name.
_TOO_SMALL = re.compile(r"drop\(\d|aim|step|turn|app\.focus|command_palette|screen\.copy_text")
_NAME_WIDTH = 44


class KeyCommands(Provider):
    """Offers each binding that has a description. Its tooltip, if any, is the longer name."""

    async def discover(self) -> Hits:
        for name, key, run in self._commands():
            yield DiscoveryHit(_line(Content(name), key), run, text=name)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for name, key, run in self._commands():
            if score := matcher.match(name):
                yield Hit(score, _line(matcher.highlight(name), key), run, text=name)

    def _commands(self) -> Iterator[tuple[str, str, IgnoreReturnCallbackType]]:
        has_offer = isinstance(self.screen, LinkedScreen) and self.screen.has_offer
        listed = set() if has_offer else {"accept", "decline"}
        # The screen's own come first, and then those that work anywhere.
        for node in (self.screen, self.app):
            for owner, binding, is_enabled, _ in self.screen.active_bindings.values():
                name, action = binding.tooltip or binding.description, binding.action
                is_wanted = is_enabled and name and not _TOO_SMALL.match(action)
                if owner is node and is_wanted and action not in listed:
                    listed.add(action)
                    yield name, self.app.get_key_display(binding), partial(self._run, action, node)

    async def _run(self, action: str, node: DOMNode) -> None:
        # A game may have opened over the screen meanwhile.
        if self.app.screen is self.screen:
            await self.app.run_action(action, node)


def _line(name: Content, key: str) -> Content:
    return name.pad_right(max(1, _NAME_WIDTH - len(name))) + Content.styled(key, "bold $accent")
