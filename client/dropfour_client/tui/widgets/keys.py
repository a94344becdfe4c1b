"""The row of keys at the foot of a screen."""

from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer

if TYPE_CHECKING:
    from textual.widgets._footer import FooterKey


class Keys(Footer):
    """Shows the keys that fit. The last give way first, except help, which lists them all.

    Textual's footer is slow to rebuild, so this one is rebuilt only when its keys or width change.
    """

    _shown: object = None

    def __init__(self, *, names_palette: bool = False) -> None:
        super().__init__(compact=True, show_command_palette=names_palette)

    def compose(self) -> ComposeResult:
        keys = cast("list[FooterKey]", list(super().compose()))
        self._shown = self._wanted() if keys else None
        spare = [key for key in keys if key.action != "help"]
        while spare and sum(map(self._width_of, keys)) > self.app.size.width:
            keys.remove(spare.pop())
        return keys

    def bindings_changed(self, screen: Screen[object]) -> None:
        if self.is_attached and self._shown != self._wanted():
            super().bindings_changed(screen)

    def on_resize(self) -> None:
        if self._shown is not None:
            self.bindings_changed(self.screen)

    def _width_of(self, key: "FooterKey") -> int:
        margin = 2 if self.screen.has_class("-wide") else 1
        return len(f"{key.key_display} {key.description}") + margin

    def _wanted(self) -> object:
        active = self.screen.active_bindings.values()
        shown = [(one.binding, one.enabled) for one in active if one.binding.show]
        return self.app.size.width, shown
