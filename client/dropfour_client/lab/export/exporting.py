"""From a SPEC to the bytes of its export."""

from pathlib import Path
from typing import NamedTuple

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.python_bot import PythonBot
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.copies import contents_of
from dropfour_bots.submissions.dependencies import imported_packages
from dropfour_bots.submissions.source import LARGEST_SOURCE_MB, is_python
from dropfour_client.games.loaded import loaded
from dropfour_client.lab.export.contents import exported_files, module_names
from dropfour_client.lab.export.packing import ARCHIVES, is_export, packed
from dropfour_protocol import DropfourError


class Export(NamedTuple):
    """An export's bytes, the bot's own `files` in it, and the `packages` that Kaggle must have."""

    data: bytes
    files: list[str]
    packages: list[str]


def export(spec: Spec, out: Path, limits: Limits) -> Export:
    """Make the export that is meant for `out`, in memory."""
    _refuse_unfit(spec, out)
    # Loading shows a fault in the author's own terms, and which function of an agent plays.
    with loaded(spec, Conditions(warms_up=False), limits) as bot:
        assert isinstance(bot, PythonBot)
        function = bot.kaggle_function() if bot.is_kaggle else ""
    contents = contents_of(spec)
    data = packed(exported_files(contents, function), out.name)
    if len(data) > LARGEST_SOURCE_MB << 20:
        raise DropfourError(
            f"{out.name} would have {len(data) >> 20:,} MB, and Kaggle takes {LARGEST_SOURCE_MB}; "
            "leave out large files, or try a .tar.gz, which is a quarter smaller than a .py"
        )
    packages = imported_packages(filter(is_python, contents.files.values()))
    packages -= module_names(contents.files)
    others = sorted(name for name in packages if not name.startswith("dropfour"))
    return Export(data, sorted(contents.files), others)


def _refuse_unfit(spec: Spec, out: Path) -> None:
    if not out.name.lower().endswith((".py", *ARCHIVES)):
        raise DropfourError(f"--out must end in .py or .tar.gz, unlike {out.name!r}")
    if spec.kind not in ("python", "kaggle"):
        what = "a built-in bot" if spec.is_built_in else "a program"
        raise DropfourError(
            f"{spec.label} is {what}; only a Python bot of your own can be exported"
        )
    if is_export(spec.file):
        raise DropfourError(f"{spec} is an export already; name the bot that it was made from")
    if out.exists() and not is_export(out):
        raise DropfourError(f"{out} is not an export, and would be replaced; give another --out")
    if spec.written and out.resolve().is_relative_to(Path(spec.written).resolve()):
        raise DropfourError(
            f"{out} would become part of the bot in {spec.written}; give an --out outside it"
        )
