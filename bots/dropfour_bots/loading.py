"""From a SPEC to a bot that is ready to play."""

import importlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from dropfour_bots.adapters.program import ProgramBot, split_command
from dropfour_bots.adapters.python_bot import PythonBot
from dropfour_bots.bot import Bot
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.output import to_standard_error
from dropfour_bots.options import convert_options
from dropfour_bots.spec import BUILT_IN, Spec
from dropfour_bots.submissions.sources import bot_file, fingerprint, with_helpers


def load_bot(
    spec: Spec,
    *,
    folder: Path | None = None,
    log: Callable[[str], None] | None = None,
    limits: Limits | None = None,
) -> Bot:
    """Build the bot and warm it up. The caller closes it.

    Outside code runs in `folder`, though its SPEC's paths start from the current folder. `log` is
    given each line that it prints, without the line's ending, on the thread that is calling it.
    """
    if spec.is_built_in:
        module = importlib.import_module(f"dropfour_bots.players.{spec.kind}")
        bot_class: type[Bot] = getattr(module, BUILT_IN[spec.kind])
        return bot_class(**convert_options(spec.kind, bot_class, spec.options))
    adapter = ProgramBot if spec.kind == "exec" else PythonBot
    return adapter(
        spec,
        folder=(folder or Path()).absolute(),
        log=log or to_standard_error,
        limits=limits or Limits.from_environment(),
    )


def bot_version(spec: Spec) -> str:
    """What changes when the bot's strength may have, so that the ladder rates it afresh."""
    if spec.is_built_in:
        return ",".join(_option_words(_without_paths(spec)))[:256]
    if spec.kind != "exec":
        return fingerprint(with_helpers(bot_file(spec)), spec.kind, *_option_words(spec))
    program, *arguments = split_command(spec.target)
    scripts = [Path(word) for word in arguments if os.path.isfile(word)]  # noqa: PTH113
    files = [
        file for one in scripts for file in (with_helpers(one) if one.suffix == ".py" else [one])
    ]
    # An interpreter found on the PATH is no part of the bot, and its upgrades are no new version.
    if "/" in program or not scripts:
        files.append(Path(shutil.which(program) or program))
    return fingerprint(files, *arguments)


def _option_words(spec: Spec) -> list[str]:
    return [f"{name}={value}" for name, value in sorted(spec.options.items())]


def _without_paths(spec: Spec) -> Spec:
    """A version is public, so a digest stands for each local file."""
    if spec.kind == "ntuple":
        from dropfour_bots.engine.ntuple.network import default_weights_path

        weights = Path(spec.options.get("weights") or default_weights_path()).expanduser()
        return spec.with_options(weights=fingerprint([weights]))
    if memory := spec.options.get("memory"):
        # Of its name, since its contents change with every game.
        return spec.with_options(memory=fingerprint([], memory))
    return spec
