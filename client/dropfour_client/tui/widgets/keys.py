"""The row of keys at the foot of a screen."""

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer


class Keys(Footer):
    """Textual's footer is slow to rebuild, so this one is rebuilt only when its keys change."""

    _shown: object = None

    def __init__(self, *, names_palette: bool = False) -> None:
        super().__init__(compact=True, show_command_palette=names_palette)

    def compose(self) -> ComposeResult:
        keys = list(super().compose())
        self._shown = self._wanted() if keys else None
        return keys

    def bindings_changed(self, screen: Screen[object]) -> None:
        if self.is_attached and self._shown != self._wanted():
            super().bindings_changed(screen)

    def _wanted(self) -> object:
        active = self.screen.active_bindings.values()
        return [(one.binding, one.enabled) for one in active if one.binding.show]
