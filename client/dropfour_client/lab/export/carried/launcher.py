"""Starts an exported bot, and keeps its modules apart from the rest of the process.

Kaggle's runner may hold both players, whose helpers may have the same names, and Dropfour's own has
the real packages of which the export carries copies.
"""

import contextlib
import importlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any


class Launcher:
    def __init__(self, folder: str) -> None:
        self._folder = Path(folder).resolve()
        settings = json.loads((self._folder / "export.json").read_text(encoding="utf-8"))
        self._names = set(settings["modules"])
        self._modules: dict[str, ModuleType] = {}
        self._paths = [(0, str(self._folder / "lib"))]
        self._finders: list[tuple[int, Any]] = []
        with self._among_its_own():
            self._agent = importlib.import_module("dropfour_export.agents").load(settings)

    def act(self, observation: Any, configuration: Any) -> Any:
        with self._among_its_own():
            return self._agent(observation, configuration)

    @contextlib.contextmanager
    def _among_its_own(self) -> Iterator[None]:
        """With the bot's modules, import path and working folder. Libraries stay shared."""
        hidden, finders = self._swap_modules(self._modules), list(sys.meta_path)
        _put_back(sys.path, self._paths)
        _put_back(sys.meta_path, self._finders)
        try:
            with contextlib.chdir(self._folder / "bot_package"):
                yield
        finally:
            self._modules = self._swap_modules(hidden)
            paths = [path for path in sys.path if Path(path).is_relative_to(self._folder)]
            self._paths = _take_out(sys.path, paths)
            added = [one for one in sys.meta_path if one not in finders]
            own = [one for one in added if type(one).__module__ in self._modules]
            self._finders = _take_out(sys.meta_path, own)

    def _swap_modules(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        """Return those that had the bot's names until now."""
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self._names]
        before = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(modules)
        return before


def _take_out(entries: list[Any], own: list[Any]) -> list[tuple[int, Any]]:
    taken = [(index, entry) for index, entry in enumerate(entries) if entry in own]
    entries[:] = [entry for entry in entries if entry not in own]
    return taken


def _put_back(entries: list[Any], taken: list[tuple[int, Any]]) -> None:
    for index, entry in taken:
        entries.insert(index, entry)
