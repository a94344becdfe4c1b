"""What an export holds: the bot's files, and the part of Dropfour that a bot imports."""

import json
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.inspector import Contents
from dropfour_bots.submissions.source import read_source

# These are copied from our own source, so that a bot meets the same Board on Kaggle as here.
_COPIED = {
    "dropfour": "__init__",
    "dropfour_protocol": "__init__ board cells errors move_order notation rules",
    "dropfour_bots": "bot errors observations options "
    "adapters/import_path adapters/kaggle_files adapters/python_module",
}
_WRITTEN = {
    "dropfour_bots/__init__.py": "from dropfour_bots.bot import Bot, Game, Result, Turn\n",
    "dropfour_bots/adapters/__init__.py": "",
    "dropfour_export/__init__.py": "",
}
_STRUCT = b"from msgspec import Struct", b"from dropfour_export.structs import Struct"
_CARRIED = Path(__file__).with_name("carried")
_BOTS_FOLDER = "bot_package"


def exported_files(contents: Contents, function: str) -> dict[str, bytes]:
    """An export's files by path. `function` is the one that plays, if the bot is a Kaggle agent."""
    own = {portable(path): file.read() for path, file in contents.files.items()}
    source = next(f for path, f in contents.files.items() if portable(path) == contents.spec.target)
    main = PurePosixPath(contents.spec.target)
    # A notebook becomes a script, and a script in any encoding becomes UTF-8.
    del own[str(main)]
    main = main.with_suffix(".py")
    own[str(main)] = read_source(source).encode()
    settings = {
        "main": str(main),
        "function": function,
        "options": dict(contents.spec.options),
        "modules": sorted({*_COPIED, "dropfour_export", *module_names(own), f"{main.stem}_bot"}),
    }
    return {
        "export.json": json.dumps(settings, indent=2).encode(),
        "launcher.py": (_CARRIED / "launcher.py").read_bytes(),
        **{f"lib/{path}": data for path, data in _library().items()},
        **{f"{_BOTS_FOLDER}/{path}": own[path] for path in sorted(own)},
    }


def module_names(files: Mapping[str, object]) -> set[str]:
    """The names by which the bot's own files may be imported."""
    scripts = [PurePosixPath(path).with_suffix("") for path in files if path.endswith(".py")]
    return {_BOTS_FOLDER, *(part for path in scripts for part in path.parts)} - {
        "__main__",
        *sys.stdlib_module_names,
    }


def _library() -> dict[str, bytes]:
    files = {path: text.encode() for path, text in _WRITTEN.items()}
    for name in "agents.py", "structs.py":
        files[f"dropfour_export/{name}"] = (_CARRIED / name).read_bytes()
    for package, modules in _COPIED.items():
        found = find_spec(package)
        assert found and found.origin
        for module in modules.split():
            source = (Path(found.origin).parent / f"{module}.py").read_bytes()
            files[f"{package}/{module}.py"] = source.replace(*_STRUCT)
    return files
