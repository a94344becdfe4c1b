"""A Kaggle agent's own modules: forgotten after each game, and told where its data really is."""

import importlib
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

_KAGGLES_FOLDER = "/kaggle_simulations/agent"
# Kaggle's own lessons write `np.Inf`, so many agents do. NumPy 2 dropped these names.
_OLD_NUMPY = {"Inf": "inf", "Infinity": "inf", "PINF": "inf", "NINF": "-inf", "NaN": "nan"}
_USES_OLD_NUMPY = re.compile(rf"\b(np|numpy)\.({'|'.join(_OLD_NUMPY)})\b")


def restore_old_numpy(source: str) -> None:
    """Give NumPy back its old names for infinity, if this source uses one."""
    if _USES_OLD_NUMPY.search(source):
        numpy = importlib.import_module("numpy")
        vars(numpy).update({name: float(value) for name, value in _OLD_NUMPY.items()})


class AgentFiles:
    """An import hook for the modules in `folder`."""

    def __init__(self, folder: Path, package: str) -> None:
        self._folder = folder
        self._package = package.partition(".")[0]
        self._imported: set[str] = set()
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def relocated(self, value: Any) -> Any:
        """Code, or one of its constants, with our folder in the place of Kaggle's."""
        if isinstance(value, CodeType):
            return value.replace(co_consts=self.relocated(value.co_consts))
        if isinstance(value, tuple):
            return tuple(map(self.relocated, value))
        if isinstance(value, str) and value.startswith(_KAGGLES_FOLDER):
            return f"{self._folder}{value.removeprefix(_KAGGLES_FOLDER)}"
        return value

    def forget(self) -> None:
        while self._imported:
            parent, _, name = (module := self._imported.pop()).rpartition(".")
            sys.modules.pop(module, None)
            if parent in sys.modules:
                vars(sys.modules[parent]).pop(name, None)

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        spec, relocated = PathFinder.find_spec(name, path), self.relocated

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> Any:
                return relocated(super().get_code(fullname))

        if spec and spec.origin and self._is_own(name.partition(".")[0], Path(spec.origin)):
            self._imported.add(name)
            spec.loader = Loader(name, spec.origin)
        return spec

    def _is_own(self, top: str, file: Path) -> bool:
        """The folder may hold a virtual environment too, whose packages are not the agent's."""
        home = self._folder if top == self._package else self._folder / top
        return file.suffix == ".py" and (file.is_relative_to(home) or file.with_suffix("") == home)
