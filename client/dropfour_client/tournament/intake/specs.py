"""A SPEC on the command line, as a submission."""

import os
import re
import shlex
import shutil
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.adapters.program import split_command
from dropfour_bots.players.learner import default_memory_path
from dropfour_bots.spec import Spec, UnknownBot, parse_spec
from dropfour_bots.submissions import inspector
from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.items import (
    File,
    beside,
    files_in,
    on_disk,
)
from dropfour_bots.submissions.sources import bot_file
from dropfour_client.tournament.intake.submission import Contents, Submission
from dropfour_client.tournament.model import TournamentError


def from_spec(text: str) -> Submission:
    try:
        spec = parse_spec(text)
    except UnknownBot:
        if ":" in text:
            raise
        raise TournamentError(
            f"there is no folder, zip or built-in bot called {text!r}; check the name"
        ) from None
    is_file = spec.kind in ("python", "kaggle")
    if is_file and not os.path.isfile(bot_file(spec)):  # noqa: PTH113
        raise TournamentError(f"there is no file {spec.target}; check the name")
    options = str(Spec("python", options=spec.options))
    short = ":".join(filter(None, (spec.label, options)))
    path = os.path.realpath(bot_file(spec)) if is_file and not options else ""
    return Submission((short, str(spec)), text, partial(_spec_contents, spec), path)


def _spec_contents(spec: Spec) -> Contents:
    """The files that the SPEC names come along, and it is rewritten to name their copies."""
    files: dict[str, File] = {}

    def bring(word: str) -> str:
        path = Path(os.path.expanduser(word))
        if not word or not os.path.exists(path):  # noqa: PTH110
            return word
        item = on_disk(path)
        needs = inspector.with_needs(item, beside(path)) if isinstance(item, File) else [item]
        files.update(files_in(needs))
        return f"./{portable(item.name)}"

    options = dict(spec.options)
    if spec.kind == "learner":
        options = {"memory": str(default_memory_path()), "learn": "off"} | options
    elif spec.kind == "ntuple":
        from dropfour_bots.engine.ntuple.network import default_weights_path

        options = {"weights": str(default_weights_path())} | options
    options = {
        name: bring(value) if os.path.isfile(os.path.expanduser(value)) else value  # noqa: PTH113
        for name, value in options.items()
    }
    if spec.kind != "exec":
        return Contents(Spec(spec.kind, bring(spec.target).removeprefix("./"), options), files)
    program, *arguments = split_command(spec.target)
    # An interpreter is no part of the bot, and would not work away from its home.
    if "/" in program:
        is_installed = shutil.which(PurePath(program).name) or re.search(r"/python[\d.]*$", program)
        program = str(Path(program).absolute()) if is_installed else bring(program)
    return Contents(Spec("exec", shlex.join([program, *map(bring, arguments)])), files)
