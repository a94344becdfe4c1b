"""Letting a bot's file import what lies around it, as it could for its author."""

import importlib.util
import sys
import sysconfig
from importlib.machinery import ModuleSpec
from itertools import takewhile
from pathlib import Path


class _PackageFinder:
    """Finds one package, whatever its folder is called, and none of that folder's neighbours."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name = name
        self._folder = folder

    def find_spec(self, name: str, *where: object) -> ModuleSpec | None:
        if name != self._name:
            return None
        if _is_package(self._folder):
            return importlib.util.spec_from_file_location(name, self._folder / "__init__.py")
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(self._folder)]
        return spec


def prepare_imports(file: Path, copy: Path | None) -> str:
    """Return the file's `__package__`. `copy` is the folder that the bot was copied to, if any."""
    packages = list(takewhile(_is_package, file.parents))
    root = packages[-1] if packages else file.parent
    # Ahead of installed packages, but behind the standard library, which a random.py would break.
    installed = {sysconfig.get_path("purelib"), sysconfig.get_path("platlib")}
    place = next((i for i, entry in enumerate(sys.path) if entry in installed), len(sys.path))
    sys.path.insert(place, str(file.parent))
    name = root.name
    is_namesake = bool(packages) and name == file.stem and name not in sys.stdlib_module_names
    if not name.isidentifier() or (not is_namesake and _is_importable(name)):
        name = "bot_package"
    sys.meta_path.insert(0, _PackageFinder(name, root))
    above = root.parent if packages and root != copy else None
    sys.path += [str(folder) for folder in (above, copy) if folder]
    return ".".join([name, *file.parent.relative_to(root).parts])


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _is_importable(name: str) -> bool:
    return name in sys.modules or importlib.util.find_spec(name) is not None
